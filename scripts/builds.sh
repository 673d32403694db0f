# shellcheck shell=bash
# The kinds of build, shared by the scripts beside this file: native, ia32, asan and asan-ia32.

build_folder() {
    if [ "$1" = native ]; then echo build; else echo "build-$1"; fi
}

# configure KIND [CMAKE OPTIONS]: installs what the kind needs and prepares its folder.
configure() {
    local kind=$1 groups=(build) options=(-G Ninja --log-level=WARNING)
    shift
    if [[ $kind = asan* ]]; then
        options+=(-DCMAKE_BUILD_TYPE=Debug -DVITRO_SANITIZE=ON)
    else
        options+=(-DCMAKE_BUILD_TYPE=Release -DVITRO_SANITIZE=OFF)
    fi
    if [[ $kind = *ia32 ]]; then
        groups+=(ia32)
        options+=(--toolchain cmake/ia32.cmake --no-warn-unused-cli)
    fi
    if command -v ccache >/dev/null; then
        options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache)
    fi
    scripts/install-packages "${groups[@]}"
    cmake -S . -B "$(build_folder "$kind")" "${options[@]}" "$@"
}

# build KIND [CMAKE OPTIONS]
build() {
    configure "$@"
    cmake --build "$(build_folder "$1")" --parallel "$(nproc)" -- -k 0
}
