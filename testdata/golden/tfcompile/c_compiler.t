  $ unset CC; mkdir tmp bin; export TMPDIR=$PWD/tmp; tfprep=$(command -v tfprep)
  $ make_it() { "$tfprep" aot_compile_cpu --dir "$TESTDATA/saved/module" --batch 1 --output_prefix out/m --cpp_class M "$@"; }

A stand-in for GCC, or for Clang if that is its name, whose object is its command line.

  $ fake() {
  >   cat > "bin/$1" <<END && chmod +x "bin/$1"
  > #!/bin/bash
  > machine=$2
  > for word; do [[ \$word == --target=* ]] && { [[ '$1' == clang ]] || exit 1; machine=\${word#*=}; }; done
  > [[ \${!#} == -dumpmachine ]] && echo \$machine && exit
  > line=\$*; echo "$1 \${line% -I *}" > "\${!#}"
  > END
  > }
  $ fake cc x86_64-linux-gnu; fake aarch64-linux-gnu-gcc aarch64-linux-gnu; fake 'my cc' riscv64-linux-gnu
  $ fake x86_64-w64-mingw32-gcc x86_64-w64-mingw32; fake arm-linux-gnueabihf-gcc arm-linux-gnueabihf
  $ shown() { PATH=$PWD/bin make_it "$@" && cat out/m.o && rm -r out; }

The compiler is that of --cc, else $CC, else one that fits the triple. No shell reads the command.

  $ shown
  cc -O2 -fPIC
  $ shown --target_triple x86_64-pc-linux --target_cpu haswell
  cc -march=haswell -O2 -fPIC
  $ shown --target_triple i386-pc-linux-gnu
  cc -m32 -O2 -fPIC
  $ shown --target_triple arm64-unknown-linux-gnu --target_cpu cortex-a53
  aarch64-linux-gnu-gcc -mcpu=cortex-a53 -O2 -fPIC
  $ shown --target_triple armv7-unknown-linux-gnueabihf
  arm-linux-gnueabihf-gcc -O2 -fPIC
  $ shown --target_triple x86_64-pc-windows-gnu
  x86_64-w64-mingw32-gcc -O2
  $ CC="$PWD/bin/my cc" shown
  my cc -O2 -fPIC
  $ CC=absent shown --cc 'cc  -O3 $(x);'
  cc -O2 -fPIC -O3 $(x);
  $ CC='cc -flto=auto' shown
  cc -O2 -fPIC -flto=auto -fno-lto
  $ shown --target_triple aarch64-apple-darwin
  tfprep: error: there is no C compiler for aarch64-apple-darwin
    hint: cc builds for x86_64-linux-gnu, not aarch64-apple-darwin
    hint: gcc is not on PATH
    hint: aarch64-apple-darwin-gcc is not on PATH
    hint: aarch64-macos-gcc is not on PATH
    hint: clang is not on PATH
    hint: install one, or name it with --cc or $CC
  [3]
  $ fake clang x86_64-pc-linux-gnu; shown --target_triple aarch64-apple-darwin
  clang --target=aarch64-apple-darwin -O2 -fPIC
  $ CC=clang shown --target_triple aarch64-linux-android
  clang --target=aarch64-linux-android -O2 -fPIC

Features are LLVM's.

  $ features() {
  >   PATH=$PWD/bin "$tfprep" compile "$TESTDATA/saved/module" --batch 1 -o f --out_function_object f.o "$@" && cat f.o; }
  $ features --target_features +avx2,-fma --threads 2
  cc -mavx2 -mno-fma -O2 -fPIC -fopenmp
  $ features --target_triple x86_64-pc-linux --target_triple aarch64-linux-gnu --target_features +neon
  tfprep: warning: the feature "neon" is ignored: only Clang knows it by name
  aarch64-linux-gnu-gcc -O2 -fPIC
  $ features --target_triple aarch64-linux-gnu --target_features -neon
  tfprep: error: the C compiler "aarch64-linux-gnu-gcc" cannot turn off a feature by LLVM's name for it
    hint: use Clang, or put this compiler's own flag in --cc
  [3]
  $ features --target_triple aarch64-linux-gnu --target_features -neon --cc clang
  clang --target=aarch64-linux-gnu -Xclang -target-feature -Xclang -neon -O2 -fPIC

A failure says which compiler and why, and leaves no file.

  $ CC=cc shown --target_triple aarch64-linux-gnu
  tfprep: error: the C compiler "cc", from $CC, builds for x86_64-linux-gnu, not aarch64-linux-gnu
  [3]
  $ shown --cc absent
  tfprep: error: the C compiler "absent", from --cc, cannot be run: No such file or directory
  [3]
  $ make_it --cc true
  tfprep: error: the C compiler "true", from --cc, wrote no object
  [3]
  $ printf '#!/bin/sh\necho "no room" >&2; exit 7\n' > fails; chmod +x fails; make_it --cc ./fails
  tfprep: error: the C compiler "./fails", from --cc, failed with status 7
    hint: it said: no room
  [3]
  $ TMPDIR=nowhere make_it
  nowhere: error: cannot make a temporary folder in it: No such file or directory
  [3]
  $ ls tmp; test -e out
  [1]

A caller that ignores SIGCHLD, as some daemons do, still gets the compiler's exit status.

  $ (trap '' CHLD; make_it --cc "cc -O0 -DTFP_PATH=TFP_PLAIN") && rm -r out

A signal ends the compiler too.

  $ printf '#!/bin/sh\n[ "$1" = -dumpmachine ] && exit\nkill $PPID; exec sleep 600\n' > slow; chmod +x slow
  $ (make_it --cc ./slow; echo $?) 2> /dev/null; ls tmp; test -e out
  143
  [1]
