# shellcheck shell=bash
# Finds or installs the tools that the scripts need. Nothing is installed outside the cache, except
# rustup's own components. Works with the bash 3.2 of macOS.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${PODYARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/podyard}
WASM_TARGET=wasm32-unknown-unknown
TRUNK_VERSION=0.21.14
MDBOOK_VERSION=0.5.2
BINARYEN_VERSION=121
CONDA_RUST_VERSION=1.96.0
BINDGEN_VERSION=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' "$ROOT/Cargo.toml")
# Where the Rust that builds wasm lives, when that is not the one on PATH.
WASM_RUST_BIN=
cd "$ROOT" || exit

say() { printf '\n==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
fail() {
  printf '\nerror: %s\n' "$*" >&2
  exit 1
}

# conda_install NAME PACKAGE...: an environment in the cache. A half-made one is made again.
conda_install() {
  local prefix=$CACHE/$1
  shift
  have micromamba || return 1
  say "Installing $* from conda-forge"
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" || {
    rm -rf "$prefix"
    return 1
  }
}

# Where on GitHub the makers of a program have their build of a version, for this machine.
ready_build_of() {
  local processor system=unknown-linux-musl binaryen_system=linux
  processor=$(uname -m)
  if [ "$(uname -s)" = Darwin ]; then system=apple-darwin binaryen_system=macos; fi
  local target=${processor/arm64/aarch64}-$system
  case $1 in
  wasm-bindgen) echo "wasm-bindgen/wasm-bindgen/releases/download/$2/wasm-bindgen-$2-$target.tar.gz" ;;
  trunk) echo "trunk-rs/trunk/releases/download/v$2/trunk-${target/musl/gnu}.tar.gz" ;;
  mdbook) echo "rust-lang/mdBook/releases/download/v$2/mdbook-v$2-$target.tar.gz" ;;
  wasm-opt) echo "WebAssembly/binaryen/releases/download/version_$2/binaryen-version_$2-$processor-$binaryen_system.tar.gz" ;;
  esac
}

# download PROGRAM VERSION NAME: unpacks its makers' build, so that NAME/bin in the cache has it.
download() {
  local program=$1 prefix=$CACHE/$3 address found
  address=${PODYARD_RELEASES:-https://github.com}/$(ready_build_of "$1" "$2")
  say "Downloading $address"
  rm -rf "$prefix"
  mkdir -p "$prefix/archive"
  if curl --fail --silent --show-error --location --connect-timeout 10 "$address" | tar -xzf - -C "$prefix/archive" 2>/dev/null &&
    found=$(find "$prefix/archive" -type f -name "$program") && "$found" --version >/dev/null; then
    ln -s "$(dirname "$found")" "$prefix/bin"
    return
  fi
  rm -rf "$prefix"
  return 1
}

# need_program PROGRAM CRATE VERSION [OPTION of cargo install]...: puts that release on PATH. It is
# compiled only where neither conda-forge nor its makers have a ready build.
need_program() {
  local program=$1 crate=$2 version=$3 name=$1-$3
  shift 3
  PATH=$CACHE/$name/bin:$PATH
  "$program" --version 2>/dev/null | grep -qE "[ v]$version( |\$)" && return
  hash -r
  [ "$program" = "$crate" ] && conda_install "$name" "$crate=$version" && return
  download "$program" "$version" "$name" && return
  say "Building $crate $version (once; it takes a few minutes)"
  # These tools run for seconds, so optimising them fully would never pay.
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
    cargo install --locked "$crate" --version "$version" --root "$CACHE/$name" "$@" ||
    fail "could not build $crate. It needs a C compiler: build-essential on Debian, 'xcode-select --install' on macOS."
}

need_binaryen() {
  PATH=$CACHE/binaryen/bin:$PATH
  have wasm-split || conda_install binaryen binaryen || download wasm-opt "$BINARYEN_VERSION" binaryen ||
    fail "Binaryen is missing. Run 'brew install binaryen', or install micromamba and run this again."
}

# Only where this is root's machine anyway, as in CI. An ordinary user is told what to install.
apt_install() {
  [ "$(id -u)" = 0 ] && have apt-get || return 1
  say "Installing $*"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

has_wasm_target() { [ -d "$("$1" --print sysroot 2>/dev/null)/lib/rustlib/$WASM_TARGET" ]; }

need_wasm_rust() {
  have cargo || fail "Rust is not installed. Get it from https://rustup.rs and run this again."
  has_wasm_target rustc && return
  if ! has_wasm_target "$CACHE/rust/bin/rustc"; then
    say "Adding Rust's WebAssembly target"
    have rustup && rustup target add "$WASM_TARGET" && return
    conda_install rust "rust=$CONDA_RUST_VERSION" "rust-std-$WASM_TARGET=$CONDA_RUST_VERSION" ||
      fail "Rust's WebAssembly target is missing. Run 'rustup target add $WASM_TARGET' or, where rustup cannot download, install micromamba and run this again."
  fi
  WASM_RUST_BIN=$CACHE/rust/bin
}

# Runs a command with the Rust that builds wasm. Its own directory keeps it from undoing native builds.
for_wasm() {
  PATH=${WASM_RUST_BIN:+$WASM_RUST_BIN:}$PATH CARGO_TARGET_DIR=$ROOT/target/web "$@"
}

need_page_tools() {
  need_wasm_rust
  need_program wasm-bindgen wasm-bindgen-cli "$BINDGEN_VERSION"
  need_program trunk trunk "$TRUNK_VERSION"
  need_program mdbook mdbook "$MDBOOK_VERSION" --no-default-features --features search
  need_binaryen
  export TRUNK_OFFLINE=true TRUNK_SKIP_VERSION_CHECK=true
  find_node || say "Node.js 20 or later was not found, so the page gets a plain text box as its YAML editor"
}

has_node() { have npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; }

# Node.js and the packages of package-lock.json.
find_node() {
  if ! has_node; then
    [ -x "$CACHE/node/bin/node" ] || conda_install node 'nodejs>=22' || return 1
    PATH=$CACHE/node/bin:$PATH
  fi
  cmp -s package-lock.json node_modules/.installed && return
  say "Installing the npm packages"
  npm ci --no-audit --no-fund || fail "npm could not install the packages."
  cp package-lock.json node_modules/.installed
}

# Sets PODYARD_CHROMIUM, unless Playwright's own download is to be used.
need_chromium() {
  local name
  [ -n "${PODYARD_CHROMIUM:-}" ] && return
  for name in chromium chromium-browser google-chrome "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    PODYARD_CHROMIUM=$(command -v "$name") && export PODYARD_CHROMIUM && return
  done
  apt_install chromium && export PODYARD_CHROMIUM=/usr/bin/chromium && return
  say "Getting Chromium"
  npx playwright install chromium ||
    fail "the browser tests need Chromium or Chrome. Install one, or set PODYARD_CHROMIUM to its path."
}

# Sets PODYARD_FIREFOX, unless Playwright's own download is to be used.
need_firefox() {
  local name
  [ -n "${PODYARD_FIREFOX:-}" ] && return
  for name in firefox firefox-esr /Applications/Firefox.app/Contents/MacOS/firefox; do
    PODYARD_FIREFOX=$(command -v "$name") && export PODYARD_FIREFOX && return
  done
  apt_install firefox-esr && export PODYARD_FIREFOX=/usr/bin/firefox-esr && return
  say "Getting Firefox"
  npx playwright install firefox ||
    fail "the browser tests need Firefox. Install it, or set PODYARD_FIREFOX to its path."
}

need_node() { find_node || fail "this needs Node.js 20 or later: https://nodejs.org"; }

# Python's linters and what the recorder imports, in one virtual environment; and ShellCheck.
# Puts the packages of a requirements file on the path, in a virtual environment of this name.
need_python_tools() {
  local venv=$CACHE/$1 requirements=$2 wanted
  wanted=$(cat "$(dirname "$requirements")"/requirements*.txt)
  if [ "$wanted" != "$(cat "$venv/installed" 2>/dev/null)" ]; then
    say "Installing $requirements"
    python3 -m venv --clear "$venv" ||
      fail "the tests need Python 3.11 or later with its venv module (python3-venv on Debian)."
    "$venv/bin/pip" install --quiet -r "$requirements"
    printf '%s\n' "$wanted" >"$venv/installed"
  fi
  PATH=$venv/bin:$PATH
}

need_linters() {
  need_python_tools linters tests/recorder/requirements-lint.txt
  have shellcheck || apt_install shellcheck && return
  [ -x "$CACHE/shellcheck/bin/shellcheck" ] || conda_install shellcheck shellcheck ||
    fail "ShellCheck is missing. Run 'brew install shellcheck' or 'sudo apt install shellcheck'."
  PATH=$CACHE/shellcheck/bin:$PATH
}
