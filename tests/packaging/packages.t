The packages that CPack has left in the build folder, unpacked here.

  $ . "$TESTDATA/golden/install/helpers.sh"
  $ version=$(tfprep --version | cut -d' ' -f2); deb=$(echo "$TFPREP_BUILD"/packages/tfprep_"$version"_*.deb)
  $ tfprep lower "$TESTDATA/demo/graph.pbtxt" -c "$project/cli/build_rules/classifier.config.pbtxt" --batch 8 -o expected.pb
  $ build_example() {
  >   cmake -S "$1/share/tfprep/cmake/example" -B "$2" -G Ninja -DCMAKE_PREFIX_PATH="$PWD/$1" > log &&
  >     cmake --build "$2" > log && cmp expected.pb "$2/classifier_b8.hlo.pb" && grep -q "^tfprep_DIR:PATH=$PWD/$1/" "$2/CMakeCache.txt"
  > }

The .deb depends on the libraries that it uses.

  $ dpkg-deb -f "$deb" Depends
  libc6 \(>= [^)]*\), libprotobuf-c1 \(>= [^)]*\), zlib1g \(>= [^)]*\) (re)
  $ dpkg-deb -x "$deb" deb; build_example deb/usr from_deb
  $ ls deb/usr/share/man/man1 deb/usr/include/tfprep/tfprep.h
  deb/usr/include/tfprep/tfprep.h
  
  deb/usr/share/man/man1:
  tfprep.1

From it, three lines turn a SavedModel into a program.

  $ . "$TESTDIR/three_lines.sh"; three_lines app 'find_package(tfprep REQUIRED)'
  $ build_app() { { cmake -S app -G Ninja -DCMAKE_PREFIX_PATH="$PWD/deb/usr" -B "$@" && cmake --build "$1"; } > log 2>&1 || tail -20 log; }
  $ build_app native; native/app
  112.5 114 115.5 117
  9.5 10 10.5 11

So they do for another processor, also where the project and its toolchain have only C++.

  $ cross=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_EXE_LINKER_FLAGS=-static -Dtfprep_DIR="$(echo "$PWD"/deb/usr/lib*/cmake/tfprep)")
  $ build_app arm "${cross[@]}" -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc; qemu-aarch64 arm/app
  112.5 114 115.5 117
  9.5 10 10.5 11
  $ sed -i 's/project(app C)/project(app CXX)/; s/main\.c/main.cc/' app/CMakeLists.txt; mv app/main.c app/main.cc
  $ build_app arm_cxx "${cross[@]}" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_COMPILER_TARGET=aarch64-linux-gnu -DCMAKE_CXX_FLAGS=-nostdlib++
  $ qemu-aarch64 arm_cxx/app
  112.5 114 115.5 117
  9.5 10 10.5 11

The tarball's program is static. It and the tarball are each under 5 MB.

  $ tar xf "$TFPREP_BUILD"/packages/tfprep-"$version"-*.tar.gz; mv tfprep-* tarball
  $ readelf -d tarball/bin/tfprep | grep .
  There is no dynamic section in this file.
  $ find tarball/bin/tfprep "$TFPREP_BUILD"/packages/tfprep-"$version"-*.tar.gz -size -5000000c | wc -l
  2
  $ build_example tarball from_tarball
