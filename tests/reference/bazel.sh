# shellcheck shell=bash disable=SC1091
# Bazel with no network, beside an installed tfprep. Bazel itself asks a registry for a dozen modules
# that the rules do not use, so empty ones stand in for them, and its own copy for `platforms`.

. "$TESTDATA/golden/install/helpers.sh"
install_tfprep
here=$PWD

bazel() {
  command "${BAZEL:-bazel}" --batch --output_base="$here/out" \
    --host_jvm_args=-XX:TieredStopAtLevel=1 "$@"
}

# offline_options [FOLDER...] prints a .bazelrc. Each folder is a real module of that name.
offline_options() {
  local install module
  bazel license > /dev/null 2>&1
  install=$here/out/install
  mkdir -p registry modules
  cp -rL "$install/platforms" "$@" modules
  while read -r module; do
    [[ -e modules/$module/MODULE.bazel ]] && continue
    mkdir -p "modules/$module"
    echo "module(name = '$module')" > "modules/$module/MODULE.bazel"
  done < <(grep -v 'repo_name = None' "$install/embedded_tools/MODULE.bazel" |
    grep -oP '^bazel_dep\(name = "\K[^"]+')
  echo "use_repo(use_extension('//host:extension.bzl', 'host_platform'), 'host_platform')" \
    >> modules/platforms/MODULE.bazel
  mkdir -p modules/protobuf/bazel/common # rules_cc loads this one name.
  touch modules/protobuf/bazel/common/BUILD
  echo 'ProtoInfo = provider()' > modules/protobuf/bazel/common/proto_info.bzl
  mkdir -p modules/rules_license/rules # And bazel_skylib this one.
  touch modules/rules_license/rules/BUILD
  echo 'def license(name, **kwargs): native.filegroup(name = name, visibility = ["//visibility:public"])' \
    > modules/rules_license/rules/license.bzl
  for module in modules/*; do echo "common --override_module=${module#*/}=$here/$module"; done
  echo "common --registry=file://$here/registry --lockfile_mode=off --repository_disable_download"
}
