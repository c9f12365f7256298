#!/usr/bin/env bash
# Installs what is missing, builds terrasong in ./build, and plays it or tests it.
set -euo pipefail

usage="Usage: ./quickstart.sh            play the demo music through terrasong
       ./quickstart.sh SONG       play your own
       ./quickstart.sh test       run every test; further arguments go to pytest

JACK_DEFAULT_SERVER names the JACK server to join or start. TERRASONG_PORT (7770) and
TERRASONG_WEB_PORT (7771) move the daemon and the viewer."

build_packages=(
    build-essential autoconf automake pkg-config libaubio-dev liblo-dev liblo-tools libsndfile1-dev
    libfftw3-dev libsoxr-dev libqhull-dev libebur128-dev libmysofa-dev libsystemd-dev
    libwebsockets-dev libjansson-dev libavahi-client-dev libjs-three libcmocka-dev
    libavformat-dev libavcodec-dev libavutil-dev libogg-dev libpng-dev ableton-link-dev
)
test_packages=(
    python3-numpy python3-soundfile python3-pytest python3-pytest-xdist python3-selenium
    python3-websocket python3-mido chromium chromium-driver puredata-core pipewire-bin pipewire-jack
    avahi-daemon avahi-utils dbus-daemon systemd iproute2 man-db tmux bash-completion
    clang libclang-rt-dev clang-format clang-tidy shellcheck pyflakes3 mypy eslint node-typescript
    debhelper dpkg-dev aubio-tools espeak-ng fluidsynth timgm6mb-soundfont openttd-openmsx libstb-dev
    supercollider-server time python3-matplotlib python3-pil ffmpeg
    godot3 xvfb libgl1-mesa-dri assimp-utils
)

root=$(cd "$(dirname "$0")" && pwd)
build=$root/build
prefix=$build/install
port=${TERRASONG_PORT:-7770}
web_port=${TERRASONG_WEB_PORT:-7771}
server='' daemon='' bridge='' monitor=''

say() { printf 'quickstart: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
alive() { kill -0 "$1" 2>/dev/null; }

fail() {
    say "$@"
    exit 1
}

install_packages() {
    local package missing=() known=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ! has apt-get; then
        say "this is not Debian or Ubuntu; install your system's counterparts of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID)); then
        has sudo || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get -qq update || say "the package lists could not all be updated; going on"
    for package in "${missing[@]}"; do
        if [[ $(LC_ALL=C apt-cache policy "$package") == *Candidate:\ [0-9]* ]]; then
            known+=("$package")
        else
            say "this release has no package $package; what needs it is left out"
        fi
    done
    "${as_root[@]}" apt-get -qq install --yes --no-install-recommends "${known[@]}" >/dev/null ||
        fail "could not install ${known[*]}"
}

pipewire_is_running() {
    [[ -z ${JACK_DEFAULT_SERVER:-} && -S ${XDG_RUNTIME_DIR:-/nonexistent}/pipewire-0 ]]
}

# A JACK that is already installed, of whichever kind, is left as it is.
set_up() {
    local packages=("${build_packages[@]}" "$@")
    has jackd || packages+=(jackd2)
    pkg-config --exists jack 2>/dev/null || packages+=(libjack-jackd2-dev)
    ! pipewire_is_running || has pw-jack || packages+=(pipewire-jack)
    install_packages "${packages[@]}"
    # Older releases keep pw-jack in another package.
    ! pipewire_is_running || has pw-jack || install_packages pipewire-audio-client-libraries

    say "building in $build"
    mkdir -p "$build"
    (
        cd "$build"
        # Configured afresh when the libraries or the folder may have changed.
        stamp="$prefix $(pkg-config --list-all 2>/dev/null | sort | cksum)"
        if [[ ! -f Makefile || ! -f ../configure || $(cat quickstart.stamp 2>/dev/null) != "$stamp" ]]; then
            ../autogen.sh && ../configure --prefix="$prefix" ${CI:+--enable-werror} || exit
            echo "$stamp" >quickstart.stamp
        fi
        make -j"$(nproc)" && make install
    ) >"$build/quickstart.log" 2>&1 || {
        tail -n 25 "$build/quickstart.log" >&2
        fail "the build failed; all of its output is in $build/quickstart.log"
    }
}

# It polls, since bash's `wait` can hang on a child that ended while a signal was being trapped.
stop() {
    local process try
    for process; do
        [[ -n $process ]] || continue
        kill "$process" 2>/dev/null || true
        for ((try = 0; try < 200; try++)); do
            alive "$process" || continue 2
            sleep 0.05
        done
        kill -KILL "$process" 2>/dev/null || true
    done
}

ask_status() {
    "$prefix/bin/terrasong" --daemon "127.0.0.1:$port" status --json 2>/dev/null
}

require_daemon() {
    alive "$daemon" && return
    cat "$build/daemon.log" >&2
    fail "terrasongd has stopped"
}

# start_daemon MUSIC [LAUNCHER]
start_daemon() {
    "${@:2}" "$prefix/bin/terrasongd" --config "$build/config/terrasong.conf" \
        --port "$port" --input "$1" 2>"$build/daemon.log" &
    daemon=$!
    until sleep 0.2 && require_daemon && ask_status >/dev/null; do :; done
}

# joins_jack TRIES, a fifth of a second apart
joins_jack() {
    local try
    for ((try = 0; try < $1; try++)); do
        require_daemon
        [[ $(ask_status) != *'"running"'* ]] || return 0
        [[ -z $server ]] || alive "$server" || return 1
        sleep 0.2
    done
    return 1
}

start_server() {
    jackd --name "${JACK_DEFAULT_SERVER:-default}" "$@" >"$build/jackd.log" 2>&1 &
    server=$!
    joins_jack 50 && return
    stop "$server"
    server=''
    return 1
}

join_or_start_jack() {
    start_daemon "$1"
    if joins_jack 5; then
        say "joined the running JACK server"
        return
    fi
    if pipewire_is_running && has pw-jack; then
        stop "$daemon"
        start_daemon "$1" pw-jack
        joins_jack 25 || fail "PipeWire is running, but does not let terrasongd play; see $build/daemon.log"
        say "joined PipeWire"
    elif compgen -G '/dev/snd/pcm*p' >/dev/null && start_server -d alsa --playback --rate 48000 --period 512; then
        say "started JACK on the sound card"
    elif start_server -d dummy --rate 48000 --period 1024; then
        say "started JACK on the dummy driver, as there is no sound card to be had: you will see, but not hear"
    else
        fail "JACK would not start; see $build/jackd.log"
    fi
}

play() {
    local note="Ctrl-C stops it"
    trap 'trap "" INT TERM HUP; stop "$monitor" "$bridge" "$daemon" "$server"' EXIT
    trap 'exit 0' INT TERM HUP
    join_or_start_jack "$1"
    ((EUID == 0)) || [[ $(ulimit -r) != 0 ]] ||
        say "if the sound clicks, see \"Real-time priority\" in docs/service.md"
    if [[ -x $prefix/bin/terrasong-web ]]; then
        "$prefix/bin/terrasong-web" --daemon "127.0.0.1:$port" --port "$web_port" 2>"$build/web.log" &
        bridge=$!
        sleep 0.5
        if alive "$bridge"; then
            note="Open http://127.0.0.1:$web_port/ to see the world. $note"
        else
            cat "$build/web.log" >&2
        fi
    fi
    say "$note"
    # In the background, so that a signal to this script alone is acted on at once.
    "$prefix/bin/terrasong" --daemon "127.0.0.1:$port" monitor --note "$note" <&0 &
    monitor=$!
    while alive "$monitor" && require_daemon; do sleep 0.2; done
}

case ${1:-} in
-h | --help)
    echo "$usage"
    ;;
test)
    set_up "${test_packages[@]}"
    # Newer releases keep JACK's tools in a package of their own.
    has jack_lsp || install_packages jack-example-tools
    make -s -C "$build" -j"$(nproc)" check-programs
    TERRASONG_BUILD=$build exec "$root/tests/run" "${@:2}"
    ;;
*)
    if (($# > 1)) || [[ $# == 1 && ! -f $1 ]]; then
        say "\"$*\" is not a file; give one sound file, or test"
        echo "$usage" >&2
        exit 2
    fi
    set_up
    play "${1:-$prefix/share/terrasong/demo.flac}"
    ;;
esac
