//! Checks that a module imports only from lower layers, as docs/development/architecture.md specifies.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 13] = [
    &["main", "lib"],
    &["cli", "api"],
    &["window", "terminal", "gtp"],
    &["app"],
    &["session"],
    &["net", "bot", "engine", "storage"],
    &["formats"],
    &["scene"],
    &["game"],
    &["record"],
    &["tactics"],
    &["rules"],
    &["plane", "grid", "sanitize"],
];

fn find_layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn list_source_files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| list_source_files(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

/// Returns the first segment of each `crate::` path in `source`, and of each member of a `crate::{…}` group.
fn find_imports(source: &str) -> Vec<&str> {
    fn parse_first_segment(path: &str) -> &str {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let paths = source.split("crate::").skip(1);
    paths
        .flat_map(|path| match path.strip_prefix('{') {
            Some(group) => group
                .split(';')
                .next()
                .unwrap()
                .split(',')
                .map(parse_first_segment)
                .filter(|n| find_layer(n).is_some())
                .collect(),
            None => vec![parse_first_segment(path)],
        })
        .collect()
}

#[test]
fn modules_import_only_downward() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut import_count = 0;
    for path in list_source_files(src.clone()) {
        let top = Path::new(path.strip_prefix(&src).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        let layer = find_layer(module).unwrap_or_else(|| panic!("module {module} is not in any layer"));
        for imported in find_imports(&fs::read_to_string(&path).unwrap())
            .into_iter()
            .filter(|&imported| imported != module && layer > 0)
        {
            assert!(
                find_layer(imported).is_some_and(|imported_layer| imported_layer > layer),
                "{} imports {imported}",
                path.display()
            );
            import_count += 1;
        }
    }
    assert!(import_count > 100);
}

#[test]
fn frontends_import_neither_session_nor_net() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = ["window", "terminal"].into_iter().flat_map(|module| list_source_files(src.join(module)));
    // Test fixtures construct a `Session` themselves.
    for path in paths.filter(|path| !path.starts_with(src.join("terminal/tests"))) {
        let source = fs::read_to_string(&path).unwrap();
        let product_code = source.split("mod tests {").next().unwrap();
        let forbidden = find_imports(product_code).into_iter().find(|module| ["session", "net"].contains(module));
        assert_eq!(forbidden, None, "{}", path.display());
    }
}
