  $ root=$TESTDATA/..; ln -s "$TESTDATA" testdata

Each page's examples that use the files in testdata/ run, in the order that the page gives them.

  $ for page in "$root"/README.md "$root"/docs/*.md; do
  >   awk '/^```sh/ { block = ""; inside = 1; next }
  >        /^```/ { if (inside && block ~ /testdata\// && block !~ /\.\/dev|cmake|bazel|make |python/) printf "%s", block; inside = 0 }
  >        inside && !/^export PATH/ { block = block $0 "\n" }' "$page" > examples.sh
  >   [ -s examples.sh ] || continue
  >   bash -e -o pipefail examples.sh > /dev/null && echo "${page##*/}"
  > done
  README.md
  commands.md
  compiling.md
  evaluator.md
  freezing.md
  hlo.md
  inspecting.md
  linking.md
  optimizing.md
  stablehlo.md
  tfcompile.md

Every link to a file leads to one, and the README lists every page.

  $ for page in "$root"/README.md "$root"/docs/*.md "$root"/docs/*/*.md; do
  >   grep -o '](\([^)#:]*\)[)#]' "$page" | sed 's/^](//; s/.$//' | while read -r target; do
  >     [ -e "$(dirname "$page")/$target" ] || echo "${page##*/}: $target"; done; done
  $ for page in "$root"/docs/*.md; do grep -qF "(docs/${page##*/})" "$root"/README.md || echo "${page##*/}"; done

Every link to a heading leads to one.

  $ anchors() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }
  $ for page in "$root"/README.md "$root"/docs/*.md "$root"/docs/*/*.md; do
  >   grep -oP '\]\(\K[^):]*#[^)]*' "$page" | while IFS='#' read -r file anchor; do
  >     anchors "$(dirname "$page")/${file:-${page##*/}}" | grep -qxFe "$anchor" || echo "${page##*/}: $file#$anchor"
  >   done; done

The manual names every option of every command.

  $ tfprep --help | sed -n '/^Commands/,/^$/s/^  \(\(hlo \)\?[a-z_]*\).*/\1/p' |
  >   while read -r command; do tfprep $command --help; done | grep -oP '^ +(-., )?\K--[\w-]+' | sort -u > options
  $ grep -cx -e --exact -e --seed options
  2
  $ grep -ohP -e '--[\w-]+' "$root"/docs/*.md | sort -u | comm -13 - options

The list of ops is up to date.

  $ "$root"/tools/make_op_page | diff - "$root"/docs/ops.md
