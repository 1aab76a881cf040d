  $ . "$TESTDATA/golden/graphs.sh"
  $ tfprep --version
  tfprep \d+\.\d+\.\d+ (re)

Every command's help has an example.

  $ tfprep --help | sed -n '/^Commands/,/^$/s/^  \(\(hlo \)\?[a-z]*\).*/\1/p' > commands
  $ grep -c '^prune$' commands
  $ while read -r command; do
  >   tfprep $command --help | grep -A3 '^Example:' | grep -q "tfprep $command" || echo "$command"
  > done < commands

Wrong usage is status 2.

  $ tfprep
  $ tfprep prun
  $ tfprep prune --exatc
  $ tfprep prune graph.pbtxt -c
  $ tfprep prune graph.pbtxt other.pb
  $ tfprep prune graph.pbtxt -c config.pbtxt --batch 0
  $ tfprep prune graph.pbtxt --feed x=float[a] --fetch y
  $ tfprep convert graph.pbtxt --to json

Options stand anywhere, in either spelling.

  $ tfprep prune -cconfig.pbtxt --output=a.pb graph.pbtxt
  $ tfprep prune - --config config.pbtxt -o b.pb < graph.pbtxt; cmp a.pb b.pb

A file that cannot be read or written is status 3, and then no output is written.

  $ tfprep convert absent.pb
  $ echo old > out.pb
  $ tfprep feed graph.pbtxt -c config.pbtxt -o out.pb --config-out absent/c.pbtxt
  $ cat out.pb; ls -A | grep tfprep
