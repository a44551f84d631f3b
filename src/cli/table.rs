//! Writes text in aligned columns.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// The cells of one table row. Rows may differ in length.
pub(super) type TableRow = Vec<String>;

struct Column {
    /// The display width of the widest cell.
    width: usize,
    is_right_aligned: bool,
}

/// Writes `rows`, indented. A column is right-aligned if it has only numbers below its first cell.
pub(super) fn write_table(writer: &mut impl Write, rows: &[TableRow]) -> io::Result<()> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let columns: Vec<_> = (0..column_count).map(|index| measure_column(rows, index)).collect();
    for row in rows {
        let mut line = String::new();
        for (cell, column) in row.iter().zip(&columns) {
            let padding = " ".repeat(column.width - cell.width());
            if column.is_right_aligned {
                line.extend(["  ", &padding, cell]);
            } else {
                line.extend(["  ", cell, &padding]);
            }
        }
        writeln!(writer, "{}", line.trim_end())?;
    }
    Ok(())
}

fn measure_column(rows: &[TableRow], index: usize) -> Column {
    let cells = rows.iter().filter_map(|row| row.get(index));
    Column {
        width: cells.clone().map(|cell| cell.width()).max().unwrap_or(0),
        is_right_aligned: rows.len() > 1 && cells.skip(1).all(|cell| is_numeric(cell)),
    }
}

/// Whether `cell` is a number, a percentage, or a placeholder for a missing number.
fn is_numeric(cell: &str) -> bool {
    matches!(cell, "" | "-") || cell.trim_end_matches('%').parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::write_table;

    fn format_table(rows: &[[&str; 2]]) -> String {
        let rows: Vec<_> = rows.iter().map(|row| row.map(String::from).to_vec()).collect();
        let mut output = Vec::new();
        write_table(&mut output, &rows).unwrap();
        String::from_utf8(output).unwrap()
    }

    #[test]
    fn numeric_column_is_right_aligned() {
        let actual = format_table(&[["Name", "Rate"], ["a", "5%"], ["b", "-"]]);
        assert_eq!(actual, "  Name  Rate\n  a       5%\n  b        -\n");
    }

    #[test]
    fn wide_characters_count_as_two_columns() {
        assert_eq!(format_table(&[["騎士", "x"], ["abc", "y"]]), "  騎士  x\n  abc   y\n");
    }
}
