A sanitizer cannot start with so little address space, so its build skips these.

  $ ! grep -qs '^TFPREP_SANITIZE:BOOL=ON' "$TFPREP_BUILD/CMakeCache.txt" || exit 80
  $ . "$TESTDATA/golden/faults/helpers.sh"

When memory runs out, the status is 3 and the old files are whole.

  $ reset; mv out/a out/r.0.npy; outputs 2 | sed s/1000000/1000000000/ > huge.hlo
  $ (ulimit -v 200000; tfprep hlo run huge.hlo -o out/r)
  tfprep: error: out of memory
  [3]
  $ listing
  out/b: old
  out/r.0.npy: old

That holds wherever it runs out, on either thread. The limit rises until the command succeeds.

  $ seq 100000 | sed 's/.*/node {\n  name: "n&" op: "NoOp"\n}/' > long.pbtxt; tfprep convert long.pbtxt -o long.pb
  $ reset; for limit in $(seq 2000 250 100000); do
  >   (ulimit -v $limit; tfprep --version) > /dev/null 2>&1 || continue
  >   (ulimit -v $limit; tfprep convert long.pbtxt -o out/a) 2>&1 && break
  >   echo "status $?"; listing
  > done 2> /dev/null | sort -u
  out/a: old
  out/b: old
  status 3
  tfprep: error: out of memory
  $ cmp out/a long.pb
