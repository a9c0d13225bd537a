#!/usr/bin/env bash
# Turns patches/ into commits and back. See docs/development.md.
set -euo pipefail
export LC_ALL=C

usage() {
  cat <<'EOF'
Usage: dev-support/series.sh VERB

  apply [--base VERSION]    Makes .series/, a repository of stock's sources with one commit for
                            each patch. Change upstream's files and the messages there.
  apply [--no-tests] TREE   Commits the series to your own HBase checkout. A tree with uncommitted
                            changes is refused. If a patch fails, the tree is left as it was.
  export [NUMBER]           Copies hbase-mapreduce/src into the commits of .series/ and rewrites
                            patches/. Files that are in no patch yet join patch NUMBER.
  check [--base VERSION]    Fails unless patches/ is current, applies to every supported base, and
                            compiles after each patch, on the default base or on VERSION.
EOF
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root
readonly work=$root/.series
readonly src=hbase-mapreduce/src
readonly supported_bases=(2.6.4 2.6.3 2.5.13-hadoop3)
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

die() {
  printf 'series.sh: %s\n' "$*" >&2
  exit 1
}

# Runs git in a repository of ours. Personal settings would change the bytes of the patches.
plain_git() {
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 XDG_CONFIG_HOME=/dev/null \
    git -c user.name=series -c user.email=series@localhost -c gc.auto=0 -C "$@"
}

maven() {
  mvn --batch-mode --quiet --file "$root/hbase-mapreduce/pom.xml" "$@" >"$scratch/maven.log" 2>&1 ||
    die "Maven failed: $(cat "$scratch/maven.log")"
}

# make_tree DIR BASE: the release's sources as the commit "stock", and the series on top.
make_tree() {
  local dir=$1 base=$2 part classifier
  for part in main:sources test:test-sources; do
    classifier=${part#*:}
    maven dependency:unpack -Dartifact="org.apache.hbase:hbase-mapreduce:$base:jar:$classifier" \
      -DoutputDirectory="$dir/$src/${part%:*}/java" -Dmdep.unpack.excludes='META-INF/**' \
      -DmarkersDirectory="$scratch/markers" -Dmdep.overWriteReleases=true
  done
  plain_git "$dir" init --quiet --initial-branch=series
  plain_git "$dir" add --all
  plain_git "$dir" commit --quiet --message="HBase $base"
  plain_git "$dir" tag stock
  plain_git "$dir" am --quiet "$root"/patches/*.patch || die "the series does not fit HBase $base"
}

# fold_own_files DIR [NUMBER]: rewrites the commits, so that each of our files is as in
# hbase-mapreduce/src from the commit that adds it on. Prints the new head.
fold_own_files() {
  local dir=$1 new_files_patch=${2:-0} number=0 commit head path
  local -x GIT_INDEX_FILE=$scratch/index
  (cd "$root" && find "$src" -type f | sort) >"$scratch/own"
  plain_git "$dir" log --format= --name-only --no-renames --diff-filter=A stock.. | sort -u |
    comm -13 - "$scratch/own" >"$scratch/new"
  : >"$scratch/owned"
  head=$(plain_git "$dir" rev-parse stock)
  for commit in $(plain_git "$dir" rev-list --reverse stock..); do
    number=$((number + 1))
    plain_git "$dir" read-tree "$commit"
    plain_git "$dir" diff-tree -r --name-only --diff-filter=A stock "$commit" >>"$scratch/owned"
    if ((number == new_files_patch)); then
      cat "$scratch/new" >>"$scratch/owned"
      : >"$scratch/new"
    fi
    sort -u "$scratch/owned" |
      plain_git "$root" --git-dir="$dir/.git" --work-tree="$root" update-index --add --remove --stdin
    head=$(
      GIT_AUTHOR_NAME=$(plain_git "$dir" log -1 --format=%an "$commit") \
      GIT_AUTHOR_EMAIL=$(plain_git "$dir" log -1 --format=%ae "$commit") \
      GIT_AUTHOR_DATE=$(plain_git "$dir" log -1 --format=%aD "$commit") \
        plain_git "$dir" commit-tree -p "$head" "$(plain_git "$dir" write-tree)" \
        -m "$(plain_git "$dir" log -1 --format=%B "$commit")"
    )
  done
  if read -r path <"$scratch/new"; then
    die "$path is in no patch: run 'series.sh export NUMBER' with the number of its patch"
  fi
  printf '%s\n' "$head"
}

# write_patches DIR HEAD OUTPUT
write_patches() {
  plain_git "$1" format-patch --quiet --zero-commit --full-index --no-signature --no-stat \
    --no-numbered --no-renames --output-directory="$3" "stock..$2"
}

patches_checksum() {
  cat "$root"/patches/*.patch | git hash-object --stdin
}

# Notes that .series/ and patches/ agree, so that neither overwrites newer work in the other.
mark_in_step() {
  plain_git "$work" config series.head "$(plain_git "$work" rev-parse HEAD)"
  plain_git "$work" config series.patches "$(patches_checksum)"
}

require_clean() {
  local state
  for state in rebase-apply rebase-merge MERGE_HEAD; do
    [[ ! -e $(git -C "$1" rev-parse --absolute-git-dir)/$state ]] ||
      die "$1 is in the middle of a rebase, a merge or 'git am'"
  done
  [[ -z $(git -C "$1" status --porcelain --untracked-files=normal) ]] ||
    die "$1 has uncommitted changes: commit or stash them first"
}

apply_to_work_repository() {
  if [[ -d $work/.git ]]; then
    require_clean "$work"
    [[ $(plain_git "$work" rev-parse HEAD) == "$(plain_git "$work" config series.head)" ]] ||
      die "$work has commits that were not exported: export them, or delete it"
  fi
  make_tree "$scratch/tree" "$1"
  rm -rf "$work"
  mv "$scratch/tree" "$work"
  mark_in_step
  echo "HBase $1 with the series is in $work"
}

apply_to_users_tree() {
  local tree=$1 prefix
  shift
  [[ -d $tree/$src ]] || die "$tree is not an HBase source tree: it has no $src"
  if ! prefix=$(git -C "$tree" rev-parse --show-prefix 2>/dev/null) || [[ -n $prefix ]]; then
    die "$tree is not the top of a git repository: run 'git init' there and commit its files"
  fi
  require_clean "$tree"
  git -C "$tree" var GIT_COMMITTER_IDENT >/dev/null || die "git cannot commit in $tree"
  if ! git -C "$tree" am --quiet "$@" "$root"/patches/*.patch >"$scratch/am.log" 2>&1; then
    git -C "$tree" am --abort
    grep -E '^(error|fatal|Patch failed)' "$scratch/am.log" >&2 || cat "$scratch/am.log" >&2
    die "the series does not fit $tree, which is unchanged"
  fi
  echo "Applied the series to $tree"
}

export_series() {
  local head
  [[ ${1:-1} =~ ^[1-9][0-9]*$ ]] || die "'$1' is not the number of a patch"
  [[ -d $work/.git ]] || apply_to_work_repository "${supported_bases[0]}"
  require_clean "$work"
  [[ $(patches_checksum) == "$(plain_git "$work" config series.patches)" ]] ||
    die "patches/ has changed since $work was made: run 'series.sh apply' again"
  head=$(fold_own_files "$work" "$@")
  write_patches "$work" "$head" "$scratch/patches"
  plain_git "$work" reset --quiet --hard "$head"
  rm "$root"/patches/*.patch
  mv "$scratch"/patches/*.patch "$root/patches"
  mark_in_step
  echo "Exported $(plain_git "$work" rev-list --count stock..) patches"
}

# compile_prefixes DIR BASE: after each patch, compiles the module and the series' tests.
compile_prefixes() {
  local dir=$1 commit subject
  maven dependency:build-classpath -Dhbase.version="$2" -Dmdep.outputFile="$scratch/classpath"
  for commit in $(plain_git "$dir" rev-list --reverse stock..); do
    plain_git "$dir" checkout --quiet "$commit"
    subject=$(plain_git "$dir" log -1 --format=%s)
    {
      plain_git "$dir" ls-files "$src/main/*.java"
      plain_git "$dir" diff --name-only stock -- "$src/test/*.java"
    } >"$scratch/sources"
    rm -rf "$scratch/classes"
    (cd "$dir" && javac -J-XX:TieredStopAtLevel=1 --release 8 -encoding UTF-8 -proc:none -nowarn \
      -d "$scratch/classes" -classpath "$(<"$scratch/classpath")" -sourcepath "$src/test/java" \
      "@$scratch/sources") >"$scratch/javac.log" 2>&1 ||
      die "the series up to '$subject' does not compile: $(cat "$scratch/javac.log")"
    echo "compiles on $2: $subject"
  done
}

check_series() {
  local base=$1 other head outside
  make_tree "$scratch/$base" "$base"
  outside=$(plain_git "$scratch/$base" log --format= --name-only stock.. -- . ":!$src")
  [[ -z $outside ]] || die "the series changes files outside $src: $outside"
  head=$(fold_own_files "$scratch/$base")
  write_patches "$scratch/$base" "$head" "$scratch/patches"
  diff --recursive --brief --exclude=README.md "$root/patches" "$scratch/patches" >&2 ||
    die "patches/ is stale: run 'series.sh export'"
  echo "patches/ is current"
  for other in "${supported_bases[@]}"; do
    [[ $other == "$base" ]] || make_tree "$scratch/$other" "$other"
    echo "applies to $other"
  done
  compile_prefixes "$scratch/$base" "$base"
}

# A function that fails inside $(...) must stop the script as well.
shopt -s inherit_errexit 2>/dev/null || true

case "$#:$*" in
  '1:apply') apply_to_work_repository "${supported_bases[0]}" ;;
  '3:apply --base '*) apply_to_work_repository "$3" ;;
  '3:apply --no-tests '*) apply_to_users_tree "$3" --exclude='*/src/test/*' ;;
  '2:apply '[!-]*) apply_to_users_tree "$2" ;;
  '1:export' | '2:export '[!-]*) export_series "${@:2}" ;;
  '1:check') check_series "${supported_bases[0]}" ;;
  '3:check --base '*) check_series "$3" ;;
  *--help | *:-h) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
