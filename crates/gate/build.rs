//! Migrations are embedded, so a change to one must rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
}
