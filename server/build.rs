//! Builds the console's WASM and stylesheet, so that plain `cargo` makes one binary that holds them.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).with_file_name("");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    for watched in ["Cargo.toml", "Cargo.lock", "app", "frontend", "crates/model", "style", "migrations"] {
        println!("cargo::rerun-if-changed={}", root.join(watched).display());
    }

    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(build_wasm(&root, &out, release)?).out_name("console").web(true)?;
    bindgen.typescript(false).remove_name_section(true).remove_producers_section(true).omit_default_module_path(false);
    bindgen.generate(&out)?;
    fs::write(out.join("console.css"), stylesheet(&root.join("style"))?)?;
    fs::copy(root.join("style/icon.svg"), out.join("icon.svg"))?;

    let mut hash = Sha256::new();
    for name in ["console.js", "console_bg.wasm", "console.css", "icon.svg"] {
        let content = fs::read(out.join(name))?;
        hash.update(&content);
        let mut compressed = brotli::CompressorWriter::new(Vec::new(), 1 << 16, if release { 11 } else { 0 }, 22);
        compressed.write_all(&content)?;
        fs::write(out.join(format!("{name}.br")), compressed.into_inner())?;
        // Browsers ask for Brotli only over HTTPS and on localhost.
        let mut gzipped =
            flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(if release { 9 } else { 1 }));
        gzipped.write_all(&content)?;
        fs::write(out.join(format!("{name}.gz")), gzipped.finish()?)?;
    }
    println!("cargo::rustc-env=ASSETS_HASH={}", hex::encode(&hash.finalize()[..8]));
    Ok(())
}

fn build_wasm(root: &Path, out: &Path, release: bool) -> Result<PathBuf> {
    let libraries = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM]).output()?;
    let installed = Path::new(String::from_utf8(libraries.stdout)?.trim()).exists();
    ensure!(installed, "the console needs Rust's WASM target. Run: rustup target add {WASM}");

    // A folder of its own, or it would wait for ever on the outer build's lock. Build, test and clippy share it.
    let target = out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("frontend");
    let (profile, folder) = if release { ("wasm", "wasm") } else { ("dev", "debug") };
    // Both halves must agree on erasure, or hydration panics. No other flag of the server's suits WASM.
    let flags = if env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some() { "--cfg\x1ferase_components" } else { "" };
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--package", "spile-frontend", "--target", WASM, "--profile", profile, "--target-dir"])
        .arg(&target)
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CLIPPY_ARGS")
        .status()?;
    ensure!(status.success(), "the console's WASM did not build");
    Ok(target.join(WASM).join(folder).join("frontend.wasm"))
}

/// The tokens and the base, then a sheet for each component.
fn stylesheet(folder: &Path) -> Result<String> {
    let mut components =
        fs::read_dir(folder.join("components"))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    components.sort();
    let sheets = [folder.join("tokens.css"), folder.join("base.css")].into_iter().chain(components);
    sheets.map(|sheet| Ok(fs::read_to_string(sheet)?)).collect()
}
