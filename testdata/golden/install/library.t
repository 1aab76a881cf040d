  $ . "$TESTDIR/helpers.sh"; install_tfprep
  $ lib=$(dirname "$(find "$prefix" -name libtfprep.a)")

Each header compiles alone as C and as C++, and reaches for no other library's.

  $ for header in "$prefix"/include/tfprep/*.h; do
  >   cc -std=c99 -Wall -Wextra -pedantic -fsyntax-only -I"$prefix/include" -x c "$header"
  >   c++ -std=c++11 -Wall -Wextra -pedantic -fsyntax-only -I"$prefix/include" -x c++ "$header"
  > done
  $ grep -h '#include' "$prefix"/include/tfprep/* | grep -v '"tfprep/' | sort -u
  #include <stddef.h>
  #include <stdint.h>

The libraries export what the umbrella header declares and the manual lists, and nothing else.

  $ cc -E -I"$prefix/include" "$prefix/include/tfprep/tfprep.h" | grep -oP '\btfp_\w+(?=\()' | sort > declared
  $ nm -D --defined-only -j "$lib/libtfprep.so" | sort | diff declared -
  $ nm -g --defined-only "$lib/libtfprep.a" | awk 'NF == 3 { print $3 }' | sort | diff declared -
  $ sed '1,/^## Functions/d' "$project/docs/api.md" | grep -oP '`\K\w+[a-z](?=`)' | sed s/^/tfp_/ | sort | diff declared -

The only variable that can be written is the source of seeds.

  $ objdump -t "$lib/libtfprep.a" | grep -E ' O \.t?(data|bss)' | grep -v '\.rel\.ro\|asan\|ubsan' | awk '{ print $NF }'
  *next_seed* (glob)

The manual's program links to each library through pkg-config, as C and as C++.

  $ doc_block api.md classify.c > classify.c; cp "$prefix"/share/tfprep/make/example/classifier.* .
  $ export PKG_CONFIG_PATH=$lib/pkgconfig
  $ eval cc $CFLAGS -Wall -Wextra classify.c "$(pkg-config --cflags --libs tfprep)" -o shared
  $ LD_LIBRARY_PATH=$lib ./shared classifier.pbtxt classifier.config.pbtxt
  0.0708
  0.2235
  0.7058
  $ rm "$lib"/libtfprep.so*
  $ eval c++ $CFLAGS -x c++ classify.c "$(pkg-config --static --cflags --libs tfprep)" -o static
  $ ./static classifier.pbtxt classifier.config.pbtxt | xargs
  0.0708 0.2235 0.7058
  $ tfprep lower classifier.pbtxt -c classifier.config.pbtxt --batch 1 | cmp - model.hlo.pb
  $ ./static classifier.pbtxt absent
  absent: error: cannot read it: No such file or directory
  [1]
