  $ . "$TESTDATA/golden/faults/helpers.sh"
  $ feed='feed large.pb -c config.pbtxt'

A full disk leaves the old files whole.

  $ reset; (ulimit -f 100; tfprep $feed -o out/a --config-out out/b)
  out/a: error: cannot write it: File too large
  [3]
  $ tfprep $feed -o out/a --config-out /dev/full
  /dev/full: error: cannot write it: No space left on device
  [3]
  $ tfprep $feed --config-out out/new > /dev/full
  <stdout>: error: cannot write it: No space left on device
  [3]
  $ tfprep $feed -o out/a --config-out out/missing/b
  out/missing/b: error: cannot write it: No such file or directory
  [3]
  $ listing
  out/a: old
  out/b: old

A folder that was made for the outputs goes too.

  $ outputs 2000 > many.hlo; (ulimit -f 1; tfprep hlo ungroup many.hlo -o out/modules)
  out/modules/0.module_e.hlo: error: cannot write it: File too large
  [3]
  $ listing
  out/a: old
  out/b: old

When the last rename fails, the earlier ones are taken back, of an old file and of a new one.

  $ for first in a new; do
  >   start $feed -o fifo --config-out out/$first --remapping-out out/late; mkdir out/late
  >   finish; rmdir out/late; listing
  > done
  out/late: error: cannot write it: Is a directory
  status 3
  out/a: old
  out/b: old
  out/late: error: cannot write it: Is a directory
  status 3
  out/a: old
  out/b: old

With no fault, all are written, however many, and keep their permissions.

  $ chmod 640 out/a; start $feed -o fifo --config-out out/a --remapping-out out/b; finish; listing
  status 0
  out/a: feed
  out/b: {
  $ stat -c %a out/a
  640
  $ mkdir results; (ulimit -n 30; tfprep hlo run many.hlo -o results/r); ls -A results | wc -l
  2000

Two outputs cannot share a file.

  $ reset; ln -s out/a link; tfprep $feed -o link --config-out ./out/../out/a
  tfprep: error: two outputs go to "./out/../out/a"
  [2]

The output may be the input, a symbolic link (even a dangling one), a device or an open descriptor.

  $ tfprep $feed -o fed.pb
  $ cp large.pb same.pb; tfprep feed same.pb -c config.pbtxt -o same.pb; cmp same.pb fed.pb
  $ tfprep $feed -o link; cmp out/a fed.pb; readlink link
  out/a
  $ ln -s new out/dangling; tfprep $feed -o out/dangling; cmp out/new fed.pb; readlink out/dangling
  new
  $ tfprep $feed -o fifo & cmp fifo fed.pb; wait $!; test -p fifo
  $ tfprep $feed -o /dev/null; test -c /dev/null
  $ echo first > log; tfprep $feed -o /dev/null --remapping-out /dev/fd/4 4>> log; cat log
  first
  {
    "x:0": "aot_feed_0/x"
  }
  $ ln -s loop loop; tfprep $feed -o loop
  loop: error: cannot write it: Too many levels of symbolic links
  [3]
