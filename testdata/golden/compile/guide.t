The examples of docs/linking.md work. tests/targets runs those that need other compilers.

  $ . "$TESTDIR/guide.sh"; guide_run first
  0.0708 0.2235 0.7058
  0.0961 0.2613 0.6426
  $ guide_run state
  10
  11
  12
  $ guide_run batches
  0.0708
  $ guide_run threads
  0.0708 0.2235 0.7058
  0.0961 0.2613 0.6426
  $ guide_run file extern
  0.0708
