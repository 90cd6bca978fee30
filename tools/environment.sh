# Sourced by ./run and the scripts beside this file, with $root set to the checkout. Creates conda environments.
# They live outside the checkout, because conda's compilers cannot work from a path with spaces.

cache=${WARPFIELD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpfield}

say() { echo "run: $*" >&2; }
die() { say "$*"; exit 1; }

# A folder is stamped only once it is complete, so an interrupted step is done again.
stamped() { [[ -f $1/.warpfield-stamp && $(<"$1/.warpfield-stamp") == "$2" ]]; }
stamp() { printf '%s\n' "$2" >"$1/.warpfield-stamp"; }

fetch_micromamba() {
  local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
  local part=$cache/micromamba.part published
  command -v curl >/dev/null || die "Found none of micromamba, mamba, conda and curl. Install one, such as: apt install curl"
  say "Fetching micromamba, which installs the compiler and the libraries."
  curl -fL --progress-bar -o "$part" "$url" && published=$(curl -fsSL "$url.sha256") ||
    die "Cannot download $url. Check the network, or install micromamba, mamba or conda yourself."
  if [[ $(sha256sum <"$part" | cut -c1-64) != "${published:0:64}" ]]; then
    rm "$part"
    die "The download of micromamba does not match its published checksum, so it was deleted. Try again."
  fi
  chmod +x "$part"
  mv "$part" "$cache/micromamba"
}

ensure_environment() {  # FOLDER, the text of an environment file
  stamped "$1" "$2" && return
  [[ $(uname -sm) == "Linux x86_64" ]] || die "The pinned environment is for Linux on x86-64, and this is $(uname -sm)."
  [[ $cache != *[[:space:]]* ]] || die "The compiler cannot live under '$cache'. Set WARPFIELD_CACHE to a folder with no spaces in its path."
  mkdir -p "$cache"
  local tool
  tool=$(PATH=$PATH:$cache type -P micromamba mamba conda | head -n 1) || true
  [[ -n $tool ]] || { fetch_micromamba; tool=$cache/micromamba; }
  say "Installing the pinned packages from conda-forge into $1 (up to 2.6 GB, once)."
  printf '%s\n' "$2" >"$1.yml"
  rm -rf "$1"
  # An old conda's `env create` refuses --yes, but every version of the three reads its variable.
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env create --prefix "$1" --file "$1.yml" >&2 ||
    die "${tool##*/} could not create the environment; its message is above."
  stamp "$1" "$2"
}

# CUDA 13 needs driver 580 and a Turing card. CUDA 12.9 runs newer cards too, so the oldest card decides.
# nvidia-smi can take a second, so its answer is kept for each driver.
cuda_version() {
  if [[ -n ${WARPFIELD_CUDA:-} ]]; then echo "$WARPFIELD_CUDA"; return; fi
  command -v nvidia-smi >/dev/null || { echo 13.0; return; }
  local card driver capability
  card=$cache/card-$(cat /proc/driver/nvidia/version /proc/sys/kernel/random/boot_id 2>/dev/null | cksum | cut -d' ' -f1)
  if [[ ! -f $card ]]; then
    mkdir -p "$cache"
    rm -f "$cache"/card-*
    nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader >"$card" 2>/dev/null || : >"$card"
  fi
  while IFS=', ' read -r driver capability; do
    if [[ $driver =~ ^[0-9]+\. ]] && ((${driver%%.*} < 580)); then echo 12.9; return; fi
    if [[ $capability =~ ^[0-9]+\.[0-9]$ ]] && ((${capability/./} < 75)); then echo 12.9; return; fi
  done <"$card"
  echo 13.0
}

# The nvcc of CUDA 12.9 takes no GCC newer than 14, which is cxx-compiler 1.11.
pinned_environment() {  # CUDA VERSION
  local compiler=2.0
  [[ $1 == 12.9 ]] && compiler=1.11
  sed -E "/^#/d; /cuda|nvjitlink/s/=13\.0$/=$1/; s/(cxx-compiler)=2\.0$/\1=$compiler/" "$root/third_party/environment.yml"
}

activate_environment() {
  local cuda
  cuda=$(cuda_version)
  [[ $cuda == 13.0 || $cuda == 12.9 ]] || die "WARPFIELD_CUDA is '$cuda'. Choose 13.0 or 12.9."
  export CONDA_PREFIX=$cache/cuda${cuda%.*}
  ensure_environment "$CONDA_PREFIX" "$(pinned_environment "$cuda")"
  export PATH=$CONDA_PREFIX/bin:$PATH
}

# Sets $tools to the folder of programs of third_party/environment-NAME.yml.
use_tools() {  # NAME
  ensure_environment "$cache/$1" "$(sed '/^#/d' "$root/third_party/environment-$1.yml")"
  tools=$cache/$1/bin
}
