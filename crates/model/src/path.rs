//! Paths in the console that a caller chooses.

/// Whether following `path` stays on this site. Browsers read `//` and `/\` as another host.
pub fn is_local(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}
