  $ . "$TESTDATA/golden/graphs.sh"
  $ tfprep --version
  tfprep \d+\.\d+\.\d+ (re)

Every command's help has an example.

  $ tfprep --help | sed -n '/^Commands/,/^$/s/^  \(\(hlo \)\?[a-z_]*\).*/\1/p' > commands
  $ grep -c '^prune$' commands
  1
  $ while read -r command; do
  >   tfprep $command --help | grep -A3 '^Example:' | grep -q "tfprep $command" || echo "$command"
  > done < commands

Wrong usage is status 2.

  $ tfprep
  tfprep: error: no command is given
    hint: see tfprep --help
  [2]
  $ tfprep prun
  tfprep: error: there is no command "prun"
    hint: did you mean "prune"?
  [2]
  $ tfprep prune --exatc
  tfprep: error: prune has no option "--exatc"
    hint: see tfprep prune --help
    hint: did you mean "--exact"?
  [2]
  $ tfprep prune graph.pbtxt -c
  tfprep: error: --config needs a value: FILE
    hint: see tfprep prune --help
  [2]
  $ tfprep prune graph.pbtxt other.pb
  tfprep: error: "other.pb" is one argument too many for prune
    hint: see tfprep prune --help
  [2]
  $ tfprep prune graph.pbtxt -c config.pbtxt --batch 0
  tfprep: error: --batch takes a whole number from 1 up, not "0"
    hint: see tfprep prune --help
  [2]
  $ tfprep prune graph.pbtxt --feed x=float[a] --fetch y
  tfprep: error: cannot read the type and shape of feed "x=float[a]"
    hint: write it as x:0=f32[1,28,28], x=[1,28,28] or x
  [2]
  $ tfprep convert graph.pbtxt --to json
  tfprep: error: --to takes pb|pbtxt|hlo|stablehlo|txt, not "json"
    hint: see tfprep convert --help
  [2]

Options stand anywhere, in either spelling.

  $ tfprep prune -cconfig.pbtxt --output=a.pb graph.pbtxt
  $ tfprep prune - --config config.pbtxt -o b.pb < graph.pbtxt; cmp a.pb b.pb

A file that cannot be read or written is status 3, and then no output is written.

  $ tfprep convert absent.pb
  absent.pb: error: cannot read it: No such file or directory
  [3]
  $ echo old > out.pb
  $ tfprep feed graph.pbtxt -c config.pbtxt -o out.pb --config-out absent/c.pbtxt
  absent/c.pbtxt: error: cannot write it: No such file or directory
  [3]
  $ cat out.pb; ls -A | grep tfprep
  old
  [1]
