#!/usr/bin/env bash
# The project's tasks. Each one first installs what it is missing.
set -euo pipefail
CALLER=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
CONFORMANCE=../shared/conformance
EXPLANATIONS=../shared/explanations
# People read these to learn the algorithms, so their lines are shorter. `cargo fmt` knows one width and skips them.
NARROW=(src/passes/sccp src/enumerate src/uselist)
# shellcheck source=tools/setup.sh
source tools/setup.sh

usage() {
  cat <<'EOF'
usage: ./x TASK

  serve [FILE] [--port N]  build the playground and serve it on loopback
  dist                     write the static site to dist/ and the npm package to target/npm/
  test                     run the native tests and the browser tests
  fmt                      format the Rust code of the core
  lint                     run the formatters' checks, the linters and the type checkers
  bench [FILE...]          time irscope against LLVM 22
  conformance              score the CLI against LLVM on the smaller files of the corpus in ../shared
  protocol                 write www/protocol/types.ts from src/protocol
  setup                    install all that the other tasks need, and do nothing else

While working on the page:
  dev [PART...]            build unoptimized into dist/; PART is scripts, app or engine (default: all)
  preview [FILE]           serve dist/ as it is
  browser [ARG...]         run the browser tests against dist/ as it is; ARGs go to Playwright
EOF
}

need_site_tools() {
  need_node
  need_wasm_rust
  need_trunk
  need_mdbook
  need_wasm_bindgen
}

need_test_tools() {
  need_node
  need_llvm
  need_browser
  need_firefox
  need_python_tools
  need_valgrind
}

task_setup() {
  need_site_tools
  need_test_tools
}

build_site() {
  need_site_tools
  say "Building the site"
  with_wasm_rust trunk build --release --locked --skip-version-check
  MDBOOK_LOG=warn mdbook build docs
  tsx tools/site/licenses.ts dist
  tsx tools/site/clang.ts dist
  tsx tools/site/offline.ts dist
}

task_dev() {
  need_node
  need_wasm_rust
  need_wasm_bindgen
  (($#)) || set -- scripts app engine
  local part
  for part; do
    case $part in
    scripts) ;;
    app) dev_wasm irscope-app irscope-app --bins ;;
    engine) dev_wasm irscope-engine irscope_engine --lib ;;
    *) die "no such part: $part" ;;
    esac
  done
  tsx tools/site/bundle.ts dist www/target/bindings
  tsx tools/site/clang.ts dist
  tsx tools/site/offline.ts dist
}

# dev_wasm PACKAGE ARTIFACT TARGETS: Trunk's steps, for one crate alone. With --workspace, both share their dependencies.
dev_wasm() {
  with_wasm_rust cargo build --manifest-path www/Cargo.toml --target $WASM --workspace "$3"
  wasm-bindgen --target web --no-typescript --no-demangle --out-dir www/target/bindings --out-name "$1" \
    "www/target/$WASM/debug/$2.wasm"
}

task_preview() {
  need_node
  local root=$PWD
  cd "$CALLER"
  exec tsx "$root/tools/site/preview.ts" "$@"
}

task_serve() {
  build_site
  task_preview "$@"
}

task_dist() {
  build_site
  tsx tools/site/package.ts
}

task_browser() {
  need_test_tools
  playwright test "$@"
}

task_protocol() {
  need_cargo
  WRITE_PROTOCOL=1 cargo test --locked --features typescript --test protocol
}

# The page's state machine imports nothing, so its tests need no native build of Leptos.
test_schedule() {
  rustc --edition 2024 --test www/app/src/session/schedule.rs -o target/schedule
  target/schedule --quiet
}

task_test() {
  task_setup
  task_dist
  say "Running the native tests"
  cargo test --locked
  cargo test --locked --features typescript --test protocol
  test_schedule
  python3 tools/intrinsics.py --check
  say "Running the browser tests"
  playwright test
}

# LLVM checks the states, reproducers and remedies of `why`: on the corpus's cases, and on generated programs.
check_explanations() {
  local generated=target/explained
  rm -rf "$generated" && mkdir -p "$generated/why"
  IRSCOPE_KEEP=$generated/why cargo test --locked --quiet --test generated explanations
  # Its status also asks that most comparisons have a remedy. Random ones often rest on poison, and rightly have none.
  "$EXPLANATIONS" --binary target/debug/irscope --corpus "$generated" --count 3 >"$generated.txt" || true
  cat "$generated.txt"
  grep -Eq '^states ([1-9][0-9]*)/\1; reduce \1/\1; remedies \1/\1;' "$generated.txt" || die "an explanation is false"
  "$EXPLANATIONS" --binary target/debug/irscope --only '^why/' --count 3
}

task_conformance() {
  [[ -x $CONFORMANCE ]] || die "there is no $CONFORMANCE"
  need_cargo
  need_llvm
  need_llvm23
  # The tests' build has the binary, so after `./x test` this builds nothing.
  cargo test --locked --no-run --quiet
  score 100 '^(real|uselist)/' fmt ids ids-unordered
  score 100 '^(real|llvm14)/' write write-unordered
  score 100 '^llvm14/' fmt
  score 100 '^(real|bitcode)/' read
  score 100 '^(foreign|containers)/' read-foreign read-container
  score 95 '^old/' read-foreign
  score 100 '^real/' lattice-sccp lattice-ipsccp opt-sccp opt-ipsccp
  score 97 '^sccp/' lattice-sccp lattice-ipsccp opt-sccp opt-ipsccp
  score 85 '^reported/' opt-sccp opt-ipsccp
  score 97 . opt-specialize opt-specialize-forced
  score 98 '^(syntax|debuginfo|sccp)/' fmt read write write-unordered
  score 100 '^llvm14/' read
  score 100 . ids-3.9 ids-3.9-unordered ids-dxil opt-ppc paste survive
  score 90 . reject
  score 100 '^llvm23/' detect-23 fmt-23 read-23 write-23 write-23-unordered opt-sccp-23 opt-ipsccp-23
  score 97 '^(syntax|debuginfo|sccp)/' fmt-23 read-23 write-23 opt-sccp-23 opt-ipsccp-23
  check_explanations
  python3 tools/intrinsics.py --check "$LLVM23_LIB"
  IRSCOPE_LLVM23=$LLVM23_LIB cargo test --locked --test releases --test generated
}

# score PERCENT FILES CHECK...
score() { "$CONFORMANCE" --binary target/debug/irscope --quick --min "$1" --only "$2" "${@:3}"; }

task_bench() {
  need_test_tools
  local files=() file
  for file; do files+=("$(cd "$CALLER" && realpath "$file")"); done
  if (($# == 0)); then
    [[ -x $CONFORMANCE ]] || die "give the .ll files to time: ./x bench FILE..."
    files=("$("$CONFORMANCE" --where)"/real/{sqlite3.early-g,regex-syntax.O0g,sqlite3.early}.ll)
  fi
  cargo build --release --locked
  build_site
  python3 tools/bench/native.py target/release/irscope "${files[@]}"
  if [[ -x $CONFORMANCE ]]; then python3 tools/bench/shapes.py target/release/irscope "$("$CONFORMANCE" --where)/shapes"; fi
  BENCH_FILES=$(printf '%s\n' "${files[@]}") playwright test --config tools/bench
}

# task_fmt [--check]
task_fmt() {
  need_cargo
  cargo fmt "$@"
  local folder
  for folder in "${NARROW[@]}"; do rustfmt "$@" "$folder/mod.rs"; done
  # rustfmt leaves comments and strings as they are.
  if grep -rnE '^.{101}' "${NARROW[@]}"; then die "these lines are longer than 100 columns"; fi
}

task_lint() {
  need_node
  need_wasm_rust
  need_python_tools
  say "Linting Rust"
  task_fmt --check
  cargo fmt --check --manifest-path www/Cargo.toml --package irscope-app --package irscope-engine
  cargo fmt --check --manifest-path tools/bindgen/Cargo.toml
  cargo clippy --locked --manifest-path tools/bindgen/Cargo.toml --target-dir "$TOOLS/build" -- --deny warnings
  cargo clippy --locked --all-targets -- --deny warnings
  # The release profile shares its macros and build scripts with the site's build. `--all-targets` would check every
  # dependency a second time, for the one file that has tests.
  with_wasm_rust cargo clippy --locked --release --manifest-path www/Cargo.toml --target $WASM -- --deny warnings
  say "Linting TypeScript, Python and shell"
  prettier --check --log-level warn .
  tsc
  tsc --project www/offline
  eslint --max-warnings 0
  local bin=$TOOLS/python/bin
  "$bin/ruff" format --check --no-cache
  "$bin/ruff" check --no-cache
  git ls-files -z '*.py' | xargs -0 -r "$bin/mypy" --strict --cache-dir "$TOOLS/mypy"
  "$bin/shellcheck" x .ci/run tools/*.sh
}

case ${1:-} in
serve | dist | test | fmt | lint | conformance | bench | protocol | setup | dev | preview | browser) "task_$1" "${@:2}" ;;
help | --help | -h) usage ;;
*) usage >&2 && exit 2 ;;
esac
