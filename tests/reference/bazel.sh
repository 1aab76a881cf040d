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

# stub FILE writes standard input as a .bzl file in a package of its own.
stub() { mkdir -p "modules/${1%/*}" && touch "modules/${1%/*}/BUILD" && cat > "modules/$1"; }

# None of these has a part in building C on Linux.
stub_what_rules_cc_loads() {
  stub protobuf/bazel/common/proto_info.bzl <<< 'ProtoInfo = provider()'
  stub rules_license/rules/license.bzl <<'END'
def license(name, **kwargs):
    native.filegroup(name = name, applicable_licenses = [], visibility = ["//visibility:public"])
END
  stub apple_support/xcode/xcode_config.bzl <<'END'
def _versions(ctx):
    systems = ["ios", "macos", "tvos", "visionos", "watchos"]
    versions = {s + v: "1" for s in systems for v in ["_sdk_version", "_minimum_os_version"]}
    return [apple_common.XcodeVersionConfig(xcode_version = None, availability = "UNKNOWN",
        xcode_version_flag = "", include_xcode_execution_info = False, **versions)]
xcode_config = rule(_versions)
END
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
  stub_what_rules_cc_loads
  for module in modules/*; do echo "common --override_module=${module#*/}=$here/$module"; done
  echo "common --registry=file://$here/registry --lockfile_mode=off --repository_disable_download"
}
