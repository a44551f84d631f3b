# Sourced by the other scripts.

# What the game needs to build, and to open a window.
GAME_PACKAGES="build-essential pkg-config libasound2-dev libudev-dev libwayland-dev libxkbcommon-dev
    libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libvulkan1 mesa-vulkan-drivers
    libegl1 libgl1-mesa-dri"

# Installs those of the packages that are missing, on Debian and Ubuntu. Elsewhere it does nothing.
install_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing system packages: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Exits with MESSAGE unless ACTUAL_VERSION is MINIMUM_VERSION or newer.
require_version() {
    local actual_version=$1 minimum_version=$2 message=$3
    printf '%s\n' "$minimum_version" "$actual_version" | sort -V -C && return 0
    echo "$message (found: ${actual_version:-none})" >&2
    exit 1
}

require_rust() {
    require_version "$(cargo --version 2>/dev/null | cut -d' ' -f2)" 1.100 \
        "Sortie needs Rust 1.100 or newer, from https://rustup.rs"
}

require_node() {
    require_version "$(node --version 2>/dev/null | cut -c2-)" 26 \
        "The site needs Node.js 26 or newer, from https://nodejs.org"
}

install_rust_target() {
    local target=$1
    [ -d "$(rustc --print target-libdir --target "$target")" ] && return 0
    rustup target add "$target" && return 0
    echo "This needs Rust 1.100's $target target: rustup target add $target" >&2
    exit 1
}
