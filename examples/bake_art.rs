//! Bakes the SVG sources in `assets/art/` into the PNG sheets in `assets/sheets/`.

#[path = "bake_art/palette.rs"]
mod palette;
#[path = "bake_art/png_file.rs"]
mod png_file;

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use resvg::tiny_skia::{Pixmap, PixmapPaint, Transform};
use resvg::usvg::{Options, Tree};
use sortie::content::sprites::{SpriteSheet, TEAM_COLORS};
use sortie::rules::Rgb;

use palette::quantize_images;
use png_file::write_indexed_png;

/// A cell's side in the SVG sources.
const CELL_UNITS: f32 = 64.0;
const SCENE_SCALE: f32 = 1.5;
/// Flat art loses nothing visible to a palette, and a scene has fewer colors than a sheet.
const SHEET_COLOR_COUNT: usize = 256;
const SCENE_COLOR_COUNT: usize = 128;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    let art = assets.join("art");
    let sheets = assets.join("sheets");
    let mut index = String::from(
        "// Written by scripts/bake-art: each picture's first cell, and how many it has.\n{\n",
    );
    for sheet in SpriteSheet::ALL {
        let team_count = if sheet == SpriteSheet::Figures { TEAM_COLORS.len() } else { 1 };
        let scale = sheet.cell_pixels() as f32 / CELL_UNITS;
        let mut team_cells = vec![Vec::new(); team_count];
        for directory in sheet.source_directories() {
            for (name, path) in list_svg_files(&art.join(directory))? {
                let first = team_cells[0].len();
                let svg = fs::read_to_string(path)?;
                for (cells, colors) in team_cells.iter_mut().zip(TEAM_COLORS) {
                    cells.extend(split_strip(&render_svg(&recolor_svg(&svg, colors), scale)?)?);
                }
                let cell_count = team_cells[0].len() - first;
                writeln!(index, "    \"{directory}/{name}\": ({first}, {cell_count}),")?;
            }
        }
        let variants: Result<Vec<_>> =
            team_cells.iter().map(|cells| pack_cells(cells, sheet)).collect();
        let image = quantize_images(&variants?, SHEET_COLOR_COUNT);
        write_indexed_png(&image, &sheets, &format!("{sheet:?}").to_lowercase())?;
    }
    for (name, path) in list_svg_files(&art.join("scenes"))? {
        let scene = render_svg(&fs::read_to_string(path)?, SCENE_SCALE)?;
        write_indexed_png(&quantize_images(&[scene], SCENE_COLOR_COUNT), &sheets, &name)?;
    }
    Ok(fs::write(sheets.join("index.ron"), index + "}\n")?)
}

fn list_svg_files(directory: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".svg"));
        files.extend(name.map(|name| (name.to_owned(), path.clone())));
    }
    files.sort();
    Ok(files)
}

/// Replaces the party's colors with `colors`.
fn recolor_svg(svg: &str, colors: [Rgb; 3]) -> String {
    let format_color = |[red, green, blue]: Rgb| format!("#{red:02x}{green:02x}{blue:02x}");
    let pairs = TEAM_COLORS[0].map(format_color).into_iter().zip(colors.map(format_color));
    pairs.fold(svg.into(), |svg, (from, to)| svg.replace(&from, &to))
}

fn create_empty_image(width: u32, height: u32) -> Result<Pixmap> {
    Ok(Pixmap::new(width, height).ok_or("an image has a width or height of 0")?)
}

fn render_svg(svg: &str, scale: f32) -> Result<Pixmap> {
    let tree = Tree::from_str(svg, &Options::default(), &Default::default())?;
    let mut image = create_empty_image(
        (tree.size().width() * scale) as u32,
        (tree.size().height() * scale) as u32,
    )?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut image.as_mut());
    Ok(image)
}

fn draw_image(target: &mut Pixmap, x: i32, y: i32, image: &Pixmap) {
    target.draw_pixmap(x, y, image.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
}

fn split_strip(strip: &Pixmap) -> Result<Vec<Pixmap>> {
    let cell_size = strip.height();
    let copy_cell = |left: u32| {
        let mut cell = create_empty_image(cell_size, cell_size)?;
        draw_image(&mut cell, -(left as i32), 0, strip);
        Ok(cell)
    };
    (0..strip.width()).step_by(cell_size as usize).map(copy_cell).collect()
}

fn pack_cells(cells: &[Pixmap], sheet: SpriteSheet) -> Result<Pixmap> {
    let cell_size = sheet.cell_pixels();
    let column_count = sheet.column_count();
    let mut image = create_empty_image(
        column_count * cell_size,
        (cells.len() as u32).div_ceil(column_count) * cell_size,
    )?;
    for (index, cell) in (0..).zip(cells) {
        let [x, y] =
            [index % column_count, index / column_count].map(|offset| (offset * cell_size) as i32);
        draw_image(&mut image, x, y, cell);
    }
    Ok(image)
}
