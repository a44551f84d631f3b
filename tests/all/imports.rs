//! The import order of `src`, which `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pathfinding::directed::strongly_connected_components::strongly_connected_components;
use syn::visit::{self, Visit};

use crate::support::get_repository_root;

/// Each may import only those before it.
const CRATE_ORDER: &str = "rules content synthesizer prediction describe simulation campaign replay storage editing game cli web";
const GAME_ORDER: &str = "state assets input ui stage battle persistence board menus play campaign editor media platform";

/// A path from the crate's root, such as `["rules", "battle", "Battle"]`.
type ItemPath = Vec<String>;

/// The paths that one file mentions, as they are written.
#[derive(Default)]
struct SourceFile {
    /// What each name that a `use` declares stands for.
    aliases: BTreeMap<String, ItemPath>,
    /// The module of each `use module::*`.
    globs: Vec<ItemPath>,
    defined_types: BTreeSet<String>,
    paths: Vec<ItemPath>,
}

impl SourceFile {
    fn add_use_tree(&mut self, mut prefix: ItemPath, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_use_tree(prefix, &path.tree);
            }
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use_tree(prefix.clone(), item);
                }
                return;
            }
            syn::UseTree::Glob(_) => {
                self.globs.push(prefix.clone());
                return self.paths.push(prefix);
            }
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if name != "self" {
            prefix.push(name.to_string());
        }
        let alias = alias.unwrap_or_else(|| prefix.last().unwrap().clone());
        self.aliases.insert(alias, prefix.clone());
        self.paths.push(prefix);
    }
}

impl Visit<'_> for SourceFile {
    fn visit_item(&mut self, item: &syn::Item) {
        if let syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. }) = item
        {
            self.defined_types.insert(ident.to_string());
        }
        visit::visit_item(self, item);
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use_tree(Vec::new(), &item.tree);
    }

    /// Unit tests may import anything. They are the only inline modules.
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        assert!(item.content.is_none() || item.ident == "tests", "`{}` is inline", item.ident);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths
                .push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// `pub(in path)` is not an import.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Each file of the library, by the path of its module.
struct Library(BTreeMap<ItemPath, SourceFile>);

impl Library {
    fn parse() -> Self {
        let mut library = Self(BTreeMap::new());
        library.add_directory(&get_repository_root().join("src"), &[]);
        library
    }

    fn add_directory(&mut self, directory: &Path, parent: &[String]) {
        for entry in directory.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let mut module = parent.to_vec();
            match path.file_stem().unwrap().to_str().unwrap() {
                "main" | "tests" => continue,
                "lib" | "mod" => {}
                name => module.push(name.into()),
            }
            if path.is_dir() {
                self.add_directory(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let mut file = SourceFile::default();
                file.visit_file(
                    &syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap(),
                );
                self.0.insert(module, file);
            }
        }
    }

    /// Returns the module that defines what `path` names within `module`, following re-exports. A path
    /// into another crate resolves to `module` itself.
    fn resolve_path(&self, mut module: ItemPath, path: &[String]) -> ItemPath {
        for segment in path {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => module.truncate(module.len() - 1),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                name => match self.0[&module].aliases.get(name) {
                    Some(target) if target[0] != name => module = self.resolve_path(module, target),
                    _ => return self.find_glob_source(&module, name).unwrap_or(module),
                },
            }
        }
        module
    }

    /// Returns the child of `module` that defines the type `name`, if `module` re-exports it by a glob.
    fn find_glob_source(&self, module: &ItemPath, name: &str) -> Option<ItemPath> {
        let mut children = self.0[module].globs.iter().map(|glob| [&module[..], glob].concat());
        children
            .find(|child| self.0.get(child).is_some_and(|file| file.defined_types.contains(name)))
    }

    /// Returns the modules that each module imports, except its own ancestors and descendants.
    fn build_import_graph(&self) -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
        let list_imports = |(module, file): (&ItemPath, &SourceFile)| {
            let imports = file.paths.iter().map(|path| self.resolve_path(module.clone(), path));
            let is_unrelated =
                |other: &ItemPath| !other.starts_with(module) && !module.starts_with(other);
            (module.clone(), imports.filter(is_unrelated).collect())
        };
        self.0.iter().map(list_imports).collect()
    }
}

/// Checks that each child of `parent` is in `order`, and imports only the children before it.
#[track_caller]
fn check_order(parent: &[&str], order: &str) {
    let get_rank = |module: &ItemPath| {
        let name = module.get(parent.len()).filter(|_| module[..parent.len()] == *parent)?;
        let rank = order.split(' ').position(|other| other == name);
        Some(rank.unwrap_or_else(|| panic!("add `{name}` to the order: {order}")))
    };
    let mut checked_count = 0;
    let mut violations = Vec::new();
    for (module, imports) in Library::parse().build_import_graph() {
        let Some(rank) = get_rank(&module) else { continue };
        for import in imports {
            checked_count += 1;
            if get_rank(&import).is_some_and(|import_rank| import_rank > rank) {
                violations.push(format!("{} imports {}", module.join("::"), import.join("::")));
            }
        }
    }
    assert!(checked_count > 100, "only {checked_count} imports were found");
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn each_top_level_module_imports_only_earlier_ones() {
    check_order(&[], CRATE_ORDER);
}

#[test]
fn each_game_plugin_imports_only_earlier_ones() {
    check_order(&["game"], GAME_ORDER);
}

#[test]
fn no_files_form_an_import_cycle() {
    let graph = Library::parse().build_import_graph();
    let modules: Vec<&ItemPath> = graph.keys().collect();
    let cycles: Vec<Vec<String>> =
        strongly_connected_components(&modules, |&module| &graph[module])
            .into_iter()
            .filter(|component| component.len() > 1)
            .map(|component| component.iter().map(|module| module.join("::")).collect())
            .collect();
    assert!(cycles.is_empty(), "{cycles:#?}");
}
