#!/usr/bin/env python3
"""Exits 1 if a crate that goes into the binary or its WASM cannot be used under permissive licences alone."""

import re
import subprocess
import sys

ALLOWED = {
    *("0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0", "CDLA-Permissive-2.0"),
    *("ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib"),
}


def is_allowed(expression: str) -> bool:
    """Reads an SPDX expression, or Cargo's older form with slashes."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(inner[0], "MIT" if is_allowed(inner[1]) else "refused")
    choices = (choice.split(" AND ") for choice in re.split(" OR |/", expression))
    return any(all(part.split(" WITH ")[0].strip() in ALLOWED for part in choice) for choice in choices)


def main() -> None:
    tree = ["cargo", "tree", "--locked", "--edges=normal", "--prefix=none", "--format={p}|{l}|"]
    crates = subprocess.check_output([*tree, "-p", "spile"], text=True)
    crates += subprocess.check_output([*tree, "-p", "spile-frontend", "--target=wasm32-unknown-unknown"], text=True)
    licences = {(name, licence) for name, licence, _ in (line.split("|") for line in crates.splitlines())}
    if refused := sorted(f"{name}: {licence or 'none'}" for name, licence in licences if not is_allowed(licence)):
        sys.exit("\n".join(refused))
    print(f"All {len(licences)} crates have a permissive licence.")


if __name__ == "__main__":
    main()
