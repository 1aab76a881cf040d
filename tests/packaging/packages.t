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

The tarball's program is static. It and the tarball are each under 5 MB.

  $ tar xf "$TFPREP_BUILD"/packages/tfprep-"$version"-*.tar.gz; mv tfprep-* tarball
  $ readelf -d tarball/bin/tfprep | grep .
  There is no dynamic section in this file.
  $ find tarball/bin/tfprep "$TFPREP_BUILD"/packages/tfprep-"$version"-*.tar.gz -size -5000000c | wc -l
  2
  $ build_example tarball from_tarball
