# shellcheck shell=bash
# Set-up for `./x`. Each `need_*` returns at once if its tool is there, installs it if it can, and
# otherwise says what to install. All but system packages go into `.tools` and `node_modules`.

TOOLS=$PWD/.tools
CONDA=$TOOLS/conda
WASM=wasm32-unknown-unknown
# conda-forge's Rust comes last, so that it builds only what the user's own cannot.
PATH=$TOOLS/bin:$PWD/node_modules/.bin:$PATH:$CONDA/bin

say() { printf '\033[1m==> [%d:%02d] %s\033[0m\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2 && exit 1; }
have() { command -v "$1" >/dev/null; }

conda_install() {
  have micromamba || return 1
  say "Installing $* from conda-forge"
  local verb=create
  [[ -d $CONDA/conda-meta ]] && verb=install
  micromamba "$verb" --quiet --yes --prefix "$CONDA" --channel conda-forge "$@"
}

apt_install() {
  have apt-get || return 1
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  if ((EUID != 0)); then
    have sudo || return 1
    apt=(sudo "${apt[@]}")
  fi
  say "Installing $* with apt"
  "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

brew_install() { have brew && brew install "$@"; }

# Unoptimized, since these tools build for much longer than they run.
cargo_install() {
  say "Running cargo install $* (once)"
  CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --force --debug --root "$TOOLS" "$@"
}

need_cargo() { have cargo || die "irscope needs Rust: install it from https://rustup.rs"; }

need_node() {
  have npm || conda_install nodejs=22 || die "irscope needs Node.js 20.19 or later: install it from https://nodejs.org"
  # A link to another checkout's packages is that checkout's to keep current.
  [[ -L node_modules ]] || cmp -s package-lock.json node_modules/.installed && return
  say "Installing the npm packages"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
  cp package-lock.json node_modules/.installed
}

# Sets WASM_PATH to a PATH whose Rust can build WebAssembly.
need_wasm_rust() {
  need_cargo
  WASM_PATH=$PATH
  [[ -d $(rustc --print target-libdir --target $WASM) ]] && return
  if [[ ! -d $CONDA/lib/rustlib/$WASM ]]; then
    RUSTUP_MAX_RETRIES=0 rustup target add $WASM 2>/dev/null && return
    conda_install rust=1.96.0 rust-std-$WASM=1.96.0 trunk binaryen mdbook ||
      die "Rust cannot build WebAssembly here: run 'rustup target add $WASM', or install micromamba"
  fi
  WASM_PATH=$CONDA/bin:$PATH
}

with_wasm_rust() { PATH=$WASM_PATH "$@"; }

# The tool must be of exactly the library's version.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' www/Cargo.lock)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version"* ]] && return
  grep -qx "version = \"$version\"" tools/bindgen/Cargo.toml || die "update tools/bindgen to wasm-bindgen $version"
  cargo_install --path tools/bindgen --locked --target-dir "$TOOLS/build"
}

need_trunk() {
  have trunk || conda_install trunk || brew_install trunk || cargo_install trunk --locked
  # Where wasm-opt is missing, Trunk downloads it.
  have wasm-opt || conda_install binaryen || true
}

need_mdbook() { have mdbook || conda_install mdbook || brew_install mdbook || cargo_install mdbook --locked; }

# Only its library is packaged. It has a folder of its own, since LLVM 22 may be in the other.
need_llvm23() {
  [[ -n ${LLVM23_LIB:-} ]] && return
  local CONDA=$TOOLS/llvm23
  [[ -d $CONDA/lib ]] || conda_install 'libllvm23=23.1.*' ||
    die "conformance needs LLVM 23's library: install micromamba, or set LLVM23_LIB to the path of libLLVM"
  LLVM23_LIB=$(find "$CONDA/lib" -maxdepth 1 -name 'libLLVM*23*' | head -1) && export LLVM23_LIB
}

# The tests find LLVM through LLVM_BIN, or else as TOOL-22.
need_llvm() {
  [[ -n ${LLVM_BIN:-} ]] && return
  have opt-22 && have clang-22 && [[ -d $(llvm-config-22 --includedir)/llvm ]] && return
  if [[ ! -x $CONDA/bin/opt ]]; then
    apt_install llvm-22 llvm-22-dev clang-22 g++ && return
    if brew_install llvm@22; then
      LLVM_BIN=$(brew --prefix llvm@22)/bin && export LLVM_BIN && return
    fi
    conda_install 'llvmdev=22.1.*' 'clang=22.1.*' ||
      die "the tests need LLVM 22 and clang 22: install them (https://apt.llvm.org) and set LLVM_BIN to their folder"
  fi
  export LLVM_BIN=$CONDA/bin
}

find_browser() {
  local name
  # The headless shell opens a page in about half the time.
  for name in chromium-headless-shell chromium google-chrome chromium-browser "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    command -v "$name" && return
  done
  return 1
}

# Sets CHROMIUM, or leaves it unset for Playwright's own browser.
need_browser() {
  [[ -n ${CHROMIUM:-} ]] && return
  if find_browser >/dev/null || apt_install chromium-headless-shell || apt_install chromium; then
    CHROMIUM=$(find_browser) && export CHROMIUM
  else
    playwright install chromium || die "the tests need Chromium: install it and set CHROMIUM to its path"
  fi
}

find_firefox() {
  command -v firefox-esr || command -v firefox || command -v /Applications/Firefox.app/Contents/MacOS/firefox
}

# Sets FIREFOX.
need_firefox() {
  [[ -n ${FIREFOX:-} ]] && return
  find_firefox >/dev/null || apt_install firefox-esr || conda_install firefox ||
    die "the tests need Firefox: install it and set FIREFOX to its path"
  FIREFOX=$(find_firefox) && export FIREFOX
}

# It counts instructions for the tests of growth, which run on Linux alone.
need_valgrind() {
  [[ $OSTYPE != linux* ]] || have valgrind || apt_install valgrind || conda_install valgrind ||
    die "the tests need Valgrind: install it from https://valgrind.org"
}

# Sphinx for the embedding recipe's test, and the linters of Python and shell code.
need_python_tools() {
  cmp -s tools/requirements.txt "$TOOLS/python/installed" && return
  say "Installing the Python packages"
  python3 -m venv "$TOOLS/python" || die "the tests need Python 3.11 or later, with its venv module"
  "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check --no-compile -r tools/requirements.txt
  cp tools/requirements.txt "$TOOLS/python/installed"
}
