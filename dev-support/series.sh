#!/usr/bin/env bash
# Turns patches/ into commits and back. See docs/development.md.
set -euo pipefail
export LC_ALL=C

usage() {
  cat <<'EOF'
Usage: dev-support/series.sh VERB

  apply [--parts PARTS] [--no-tests] TREE
      Commits the series to your own checkout of HBase 2 or 3, and names what it leaves out: tests
      that the tree cannot build, and patches of the tools part that do not fit. If another patch
      fails, the tree is left as it was. A tree with uncommitted changes is refused.
  jar --parts PARTS [--base VERSION]
      Builds a drop-in jar from those parts of patches/, and prints its path.
  list --parts PARTS
      Prints the patches of those parts, in their order.
  apply [--base VERSION]
      Makes .series/, a repository and Maven project of stock's sources with one commit for each
      patch. Change upstream's files and the messages there. On HBase 3, a changed hunk becomes a
      second version of its patch, in patches/hbase-3/.
  export [PATCH]
      Squashes the fixup! commits of .series/, brings it in step with hbase-mapreduce/src, and
      rewrites patches/. A change in src joins the last patch that touches its file. New files, and
      changes to files that PATCH touches, join that patch. PATCH is the start of a patch's name,
      such as 1-progress-03, or its position in the series, such as 10.
  check [--base VERSION]
      Fails unless patches/ is current, keeps to its budgets, applies whole and in parts to every
      supported base, and compiles after each patch, on the default base or on VERSION.

PARTS is a list such as progress,skew. A part brings those that it needs:
  progress, caching, skew   need only base
  status                    needs progress
  core                      is those four
  fixes                     needs the core
  tools                     needs only base, and no part needs it
  planning, probes, sharing each need the one before, and planning the fixes
EOF
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root
readonly work=$root/.series
readonly output=$root/target/series
readonly src=hbase-mapreduce/src
readonly hbase_3_base=3.0.0-alpha-3
readonly supported_bases=(2.6.4 2.6.3 2.6.1-hadoop3 2.5.13-hadoop3 2.5.6-hadoop3 "$hbase_3_base")
readonly all_parts=(base progress status caching skew fixes tools planning probes sharing)
readonly default_base=${supported_bases[0]}
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
patches=("$root"/patches/*.patch)

die() {
  printf 'series.sh: %s\n' "$*" >&2
  exit 1
}

# Runs git in a repository of ours. Personal settings would change the bytes of the patches.
plain_git() {
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 XDG_CONFIG_HOME=/dev/null \
    git -c user.name=series -c user.email=series@localhost -c gc.auto=0 -c maintenance.auto=false \
    -c core.quotePath=false -C "$@"
}

# maven PROJECT ARGUMENT...
maven() {
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" mvn --batch-mode --quiet \
    --file "$1/hbase-mapreduce/pom.xml" "${@:2}" >"$scratch/maven.log" 2>&1 ||
    die "Maven failed: $(cat "$scratch/maven.log")"
}

# with_needs PART: prints the part, and all that it needs.
with_needs() {
  local needs need
  case $1 in
    base) needs='' ;;
    progress | caching | skew | tools) needs=base ;;
    status) needs=progress ;;
    core) needs='status caching skew' ;;
    fixes) needs=core ;;
    planning) needs=fixes ;;
    probes) needs=planning ;;
    sharing) needs=probes ;;
    *) die "there is no part '$1': choose among core ${all_parts[*]:1}" ;;
  esac
  for need in $needs; do
    with_needs "$need"
  done
  echo "$1"
}

# select_parts PARTS: narrows $patches to those parts and their needs, and lists them in $parts.
select_parts() {
  local list item wanted='' part
  list=$(tr 'A-Z,' 'a-z ' <<<"$1")
  [[ $list == *[a-z]* ]] || die "'$1' names no part. The numbers of version 0.1.0 are now names:" \
    "01 is fixes,tools; 02 progress; 03 skew; 04 caching,status; 05 planning; 06 probes; 07 sharing"
  for item in $list; do
    wanted+=" $(with_needs "${item#[0-9]-}" | xargs) " || exit
  done
  parts='' patches=()
  for part in "${all_parts[@]}"; do
    [[ $wanted == *" $part "* ]] || continue
    compgen -G "$root/patches/?-$part-*.patch" >/dev/null || die "the series has no part $part"
    parts+=${parts:+,}$part
    patches+=("$root/patches/"?-"$part"-*.patch)
  done
}

# is_hbase_3 DIR: HBase 3 has removed this class. A tree need not have a pom with its version.
is_hbase_3() {
  [[ ! -e $1/$src/main/java/org/apache/hadoop/hbase/mapreduce/KeyValueSortReducer.java ]]
}

# versions_for DIR PATCH...: lists in $versions the version of each patch that is meant for the tree.
versions_for() {
  local patch second
  versions=()
  for patch in "${@:2}"; do
    second=${patch%/*}/hbase-3/${patch##*/}
    [[ -f $second ]] && is_hbase_3 "$1" || second=$patch
    versions+=("$second")
  done
}

# commit_patches DIR PATCH...: for a tree of ours. Releases of HBase 2 must match all of the context.
commit_patches() {
  local versions options=()
  versions_for "$@"
  ! is_hbase_3 "$1" || options=(-C1)
  plain_git "$1" am --quiet ${options[@]+"${options[@]}"} "${versions[@]}" 2>"$scratch/am.log" ||
    ! cat "$scratch/am.log" >&2
}

# make_stock DIR BASE: the release's sources as the commit "stock". That commit is kept, since Maven
# takes seconds to unpack it.
make_stock() {
  local dir=$1 base=$2 stock=$output/stock-$2.tar kind
  if [[ ! -f $stock || $base == *SNAPSHOT ]]; then
    for kind in main:sources test:test-sources; do
      maven "$root" dependency:unpack -Dmdep.unpack.excludes='META-INF/**' \
        -Dartifact="org.apache.hbase:hbase-mapreduce:$base:jar:${kind#*:}" \
        -DoutputDirectory="$dir/$src/${kind%:*}/java" -DmarkersDirectory="$dir.markers"
    done
    plain_git "$dir" init --quiet --initial-branch=series
    plain_git "$dir" add --all
    plain_git "$dir" commit --quiet --message="HBase $base"
    plain_git "$dir" tag stock
    mkdir -p "$output"
    tar -C "$dir" -cf "$stock.$$" .git
    mv "$stock.$$" "$stock"
  fi
  mkdir -p "$dir"
  tar -C "$dir" -xf "$stock"
  plain_git "$dir" reset --quiet --hard
}

# make_tree DIR BASE PATCH...
make_tree() {
  make_stock "$1" "$2"
  commit_patches "$1" "${@:3}" || die "the series does not fit HBase $2"
}

# add_poms DIR BASE: makes a tree a Maven project. Upstream's parent poms are not published with its
# sources, so the poms are ours. Git there ignores them, like all else outside src.
add_poms() {
  local mockito=''
  # The tests of older releases were written for Mockito 2.
  ! grep -rq org.mockito.Matchers "$1/$src" || mockito='s|\(<mockito.version>\).*<|\12.28.2<|'
  sed -e "s|<hbase.version>.*<|<hbase.version>$2<|" -e "$mockito" -e '/<module>dev-support/d' \
    "$root/pom.xml" >"$1/pom.xml"
  sed "s|with the scan series<|with ${parts:+parts $parts of }the scan series<|" \
    "$root/hbase-mapreduce/pom.xml" >"$1/hbase-mapreduce/pom.xml"
  ln -s ../dev-support "$1/dev-support"
  mkdir -p "$1/.git/info"
  printf '%s\n' '/*' '!/hbase-mapreduce' '/hbase-mapreduce/*' "!/$src" >"$1/.git/info/exclude"
}

# number_commits DIR: prints "NUMBER COMMIT" for each commit of the series, from its Part trailer.
# A number, such as 1-progress-03, sorts as text in the order of the series.
number_commits() {
  local commit part subject index last='' position
  plain_git "$1" log --reverse stock.. \
    --format='%H|%(trailers:key=Part,valueonly,separator=%x2C)|%s' |
    while IFS='|' read -r commit part subject; do
      index=$(printf '%s\n' "${all_parts[@]}" | grep -nxF -- "$part" | cut -d : -f 1) ||
        die "'$subject' needs one trailer such as 'Part: progress'"
      part=$((index - 1))-$part
      [[ ! $part < $last ]] || die "parts are out of order: '$subject' follows part $last"
      [[ $part == "$last" ]] || position=0
      last=$part position=$((position + 1))
      printf '%s-%02d %s\n' "$part" "$position" "$commit"
    done
}

# write_patches DIR OUTPUT
write_patches() {
  local number commit file
  number_commits "$1" >"$scratch/numbers"
  while read -r number commit; do
    file=$(plain_git "$1" format-patch --zero-commit --full-index --no-signature --no-stat \
      --no-numbered --no-renames --unified=2 --output-directory="$2" -1 "$commit")
    mv "$file" "$2/$number-${file##*/0001-}"
  done <"$scratch/numbers"
}

# carry_over NEW OLD OUTPUT: where OLD has a patch of the same subject as one in NEW, writes one
# that changes upstream's files as the old one does, and has all else from the new one.
carry_over() {
  local new old name
  mkdir -p "$3"
  grep -h -B 1 '^new file mode' "$1"/*.patch >"$scratch/own"
  for new in "$1"/*.patch; do
    name=${new##*/}
    for old in "$2"/*-[0-9][0-9]-"${name#*-[0-9][0-9]-}"; do
      [[ ! -f $old ]] || awk 'FNR == 1 { file++; keep = file == 2 }
        /^diff --git/ { if (file == 1) own[$0]; else keep = ($0 in own) == (file == 2) }
        keep' "$scratch/own" "$new" "$old" >"$3/$name"
    done
  done
}

# write_second_versions DIR: DIR has the series on HBase 3. Writes each commit that its patch in
# $scratch/patches would not make there.
write_second_versions() {
  local number commit
  write_patches "$1" "$scratch/all"
  rm -rf "$scratch/patches/hbase-3"
  local -x GIT_INDEX_FILE=$scratch/index
  while read -r number commit; do
    plain_git "$1" read-tree "$commit^"
    if ! plain_git "$1" apply --cached -C1 "$scratch/patches/$number"-* 2>/dev/null ||
      ! plain_git "$1" diff-index --cached --quiet "$commit"; then
      mkdir -p "$scratch/patches/hbase-3"
      cp "$scratch/all/$number"-* "$scratch/patches/hbase-3"
    fi
  done <"$scratch/numbers"
}

# Gives the second versions in patches/ the messages and own files of $scratch/patches, and writes
# them there. Fails if the series then does not fit HBase 3.
renew_second_versions() {
  carry_over "$scratch/patches" "$root/patches/hbase-3" "$scratch/patches/hbase-3"
  make_stock "$scratch/second" "$hbase_3_base"
  commit_patches "$scratch/second" "$scratch"/patches/*.patch && write_second_versions "$scratch/second"
}

# diff_own_files DIR: compares our files at DIR's head with those in src, in git's raw format.
diff_own_files() {
  local -x GIT_INDEX_FILE=$scratch/index
  plain_git "$1" read-tree HEAD
  {
    plain_git "$1" diff-tree -r --name-only --diff-filter=A stock HEAD -- "$src"
    (cd "$root" && find "$src" -type f)
  } | plain_git "$root" --git-dir="$1/.git" --work-tree="$root" update-index --add --remove --stdin
  plain_git "$1" diff-index --cached HEAD
}

# blob_at COMMIT PATH: the file's hash in .series, or zeros if it is absent, as in git's raw format.
blob_at() {
  plain_git "$work" rev-parse --quiet --verify "$1:$2" || printf '%040d\n' 0
}

# plan_edits PATH MODE BLOB TARGET: prints "NUMBER MODE BLOB<tab>PATH" for each patch from which on
# the file must change, so that it ends as BLOB. Mode 0 removes it.
plan_edits() {
  local path=$1 mode=$2 blob=$3 target=$4 versions number commit merged
  versions=$(plain_git "$work" rev-list stock.. -- "$path" |
    awk 'FILENAME == "-" { touches[$1]; next } $2 in touches' - "$scratch/numbers")
  if [[ -z $versions ]]; then
    [[ -n $target ]] ||
      die "$path is in no patch: run 'series.sh export PATCH' with the name of its patch"
    versions=$target
  elif ! grep -q "^$target " <<<"$versions"; then
    target=$(tail -n 1 <<<"$versions" | cut -d ' ' -f 1)
  fi
  while read -r number commit; do
    [[ ! $number < $target ]] || continue
    merged=$blob
    if [[ -n $commit && $mode != 000000 && $versions != *"$commit" ]]; then
      {
        plain_git "$work" cat-file blob "$commit:$path" >"$scratch/version" &&
          plain_git "$work" cat-file blob "HEAD:$path" >"$scratch/before" &&
          plain_git "$work" cat-file blob "$blob" >"$scratch/after" &&
          plain_git "$scratch" merge-file version before after
      } || die "the change to $path conflicts with its version in patch $number. Nothing was" \
        "exported: name a later patch, or undo the change and make it in a rebase of $work"
      merged=$(plain_git "$work" hash-object -w "$scratch/version")
    fi
    printf '%s %s %s\t%s\n' "$number" "$mode" "$merged" "$path"
  done <<<"$versions"
}

# Makes the commits of .series anew with the planned edits, and prints the new head.
rewrite_commits() {
  local -x GIT_INDEX_FILE=$scratch/index
  local number commit head tree last_tree
  head=$(plain_git "$work" rev-parse 'stock^{commit}')
  last_tree=$(plain_git "$work" rev-parse 'stock^{tree}')
  while read -r number commit; do
    plain_git "$work" read-tree "$commit"
    awk -v number="$number" '$1 <= number { print substr($0, length($1) + 2) }' "$scratch/edits" |
      plain_git "$work" update-index --index-info
    tree=$(plain_git "$work" write-tree)
    [[ $tree != "$last_tree" ]] || die "patch $number would be empty: drop it in a rebase of $work"
    last_tree=$tree
    head=$(plain_git "$work" cat-file commit "$commit" | sed "1s/ .*/ $tree/; 2s/ .*/ $head/" |
      plain_git "$work" hash-object -w -t commit --stdin)
  done <"$scratch/numbers"
  printf '%s\n' "$head"
}

patches_checksum() {
  find "$root/patches" -name '*.patch' | sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin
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
  local fits=true
  make_stock "$scratch/tree" "$1"
  add_poms "$scratch/tree" "$1"
  rm -rf "$work"
  mv "$scratch/tree" "$work"
  commit_patches "$work" "${patches[@]}" || fits=false
  mark_in_step
  $fits || die "the series does not fit HBase $1. Mend the patch in $work, where 'git am' has stopped"
  echo "HBase $1 with the series is in $work"
}

# test_options TREE: lists in $options what leaves out the tests that the tree cannot build.
test_options() {
  local reason
  if [[ -n $no_tests ]]; then
    options+=('--exclude=*/src/test/*')
    return
  elif grep -qs banned-junit4 "$1/pom.xml"; then
    reason='they are JUnit 4, which this tree bans'
  elif is_hbase_3 "$1"; then
    reason="on HBase 3 they need hbase-testing-util, which the module does not have"
  else
    return 0
  fi
  # Two of HBase's own tests of the input formats assert a fault, and still get their hunks.
  options+=('--include=*InputFormat*' '--exclude=*/src/test/*' '--include=*')
  echo "Left out the series' tests: $reason"
}

apply_to_users_tree() {
  local tree=$1 prefix start versions patch options=(-C1) misfit=''
  [[ -d $tree/$src ]] || die "$tree is not an HBase source tree: it has no $src"
  if ! prefix=$(git -C "$tree" rev-parse --show-prefix 2>/dev/null) || [[ -n $prefix ]]; then
    die "$tree is not the top of a git repository: run 'git init' there and commit its files"
  fi
  require_clean "$tree"
  git -C "$tree" var GIT_COMMITTER_IDENT >/dev/null || die "git cannot commit in $tree"
  start=$(git -C "$tree" rev-parse HEAD)
  test_options "$tree"
  versions_for "$tree" "${patches[@]}"
  for patch in "${versions[@]}"; do
    if [[ -n $misfit && ${patch##*/} == ?-tools-* ]]; then
      echo "Left out ${patch##*/}: it builds on $misfit"
    elif ! git -C "$tree" am --quiet "${options[@]}" "$patch" >"$scratch/am.log" 2>&1; then
      git -C "$tree" am --abort
      if [[ ${patch##*/} != ?-tools-* ]]; then
        git -C "$tree" reset --quiet --keep "$start"
        grep -E '^(error|fatal)' "$scratch/am.log" >&2 || cat "$scratch/am.log" >&2
        die "${patch##*/} does not fit $tree, which is unchanged"
      fi
      misfit=$(cut -d - -f 1-3 <<<"${patch##*/}")
      echo "Left out ${patch##*/}: it does not fit this tree"
    fi
  done
  echo "Applied ${parts:+parts $parts of }the series to $tree"
}

build_jar() {
  local tree=$scratch/tree jar=$output/hbase-mapreduce-$1-parts-${parts//,/_}.jar
  make_tree "$tree" "$1" "${patches[@]}"
  add_poms "$tree" "$1"
  mkdir "$tree/$src/main/java/META-INF"
  cp "$root"/{LICENSE,NOTICE} "$tree/$src/main/java/META-INF"
  maven "$tree" package -Dmaven.test.skip=true
  mv "$tree"/hbase-mapreduce/target/*.jar "$jar"
  printf '%s\n' "$jar"
}

squash_fixups() {
  if ! GIT_SEQUENCE_EDITOR=: GIT_EDITOR=: plain_git "$work" rebase --quiet --interactive \
    --autosquash stock >"$scratch/rebase.log" 2>&1; then
    plain_git "$work" rebase --abort
    grep CONFLICT "$scratch/rebase.log" >&2 || cat "$scratch/rebase.log" >&2
    die "a fixup! commit does not fit its patch: run 'git rebase -i --autosquash stock' in $work"
  fi
}

export_series() {
  local target='' exported mode ours theirs path head
  [[ -d $work/.git ]] || apply_to_work_repository "$default_base"
  require_clean "$work"
  [[ $(patches_checksum) == "$(plain_git "$work" config series.patches)" ]] ||
    die "patches/ has changed since $work was made: run 'series.sh apply' again"
  squash_fixups
  number_commits "$work" >"$scratch/numbers"
  if (($#)); then
    target=$(awk -v n="$1" 'index(n "-", $1 "-") == 1 || NR "" == n { print $1 }' "$scratch/numbers")
    [[ -n $target ]] || die "'$1' names no patch"
  fi

  # The last export tells which side changed a file.
  exported=$(plain_git "$work" config series.head)
  diff_own_files "$work" >"$scratch/differences"
  touch "$scratch/edits" "$scratch/taken"
  while read -r _ mode theirs ours _ path; do
    ! plain_git "$work" cat-file -e "stock:$path" 2>/dev/null ||
      die "$path is upstream's file: change it in $work"
    case $(blob_at "$exported" "$path") in
      "$theirs") plan_edits "$path" "$mode" "$ours" "$target" >>"$scratch/edits" ;;
      "$ours") printf '%s\n' "$path" >>"$scratch/taken" ;;
      *) die "$path was changed differently here and in $work: make the two equal, or undo one" ;;
    esac
  done <"$scratch/differences"
  head=$(rewrite_commits)

  # Hashes and line numbers in patches/ are the default base's, whichever base .series has.
  git clone --quiet --shared --no-checkout "$work" "$scratch/new"
  plain_git "$scratch/new" update-ref HEAD "$head"
  write_patches "$scratch/new" "$scratch/first"
  if is_hbase_3 "$work"; then
    carry_over "$scratch/first" "$root/patches" "$scratch/carried"
    find "$scratch/carried" -type f -exec mv {} "$scratch/first" ';'
  fi
  make_tree "$scratch/default" "$default_base" "$scratch"/first/*.patch
  write_patches "$scratch/default" "$scratch/patches"
  if is_hbase_3 "$work"; then
    write_second_versions "$scratch/new"
  else
    renew_second_versions ||
      echo "A patch needs a second version: run 'series.sh apply --base $hbase_3_base'" >&2
  fi

  # All that can be refused is behind us.
  plain_git "$work" reset --quiet --hard "$head"
  while read -r path; do
    rm -f "$root/$path"
    [[ ! -e $work/$path ]] || plain_git "$work" checkout-index --prefix="$root/" -- "$path"
    echo "Took $path from $work"
  done <"$scratch/taken"
  rm -rf "$root"/patches/{*.patch,hbase-3}
  mv "$scratch"/patches/* "$root/patches"
  mark_in_step
  echo "Exported $(plain_git "$work" rev-list --count stock..) patches"
}

# apply_in_parts BASE: applies the series, and then each list of parts that is no prefix of it.
# Lists the commits to compile in $scratch/steps.
apply_in_parts() {
  local tree=$scratch/$1 list
  make_tree "$tree" "$1" "${patches[@]}"
  plain_git "$tree" log --reverse --format='%H %s' stock..series >"$scratch/steps"
  for list in sharing core,tools caching skew tools caching,skew progress,caching progress,skew \
    status,skew progress,caching,skew; do
    plain_git "$tree" checkout --quiet --detach stock
    (select_parts "$list" && commit_patches "$tree" "${patches[@]}") ||
      die "--parts $list does not fit HBase $1"
    plain_git "$tree" log -1 --format="%H --parts $list" >>"$scratch/steps"
  done
  echo "applies to $1, whole and in parts"
}

# within LIMIT WHAT VALUE
within() {
  (($3 <= $1)) || die "over budget: $2 is $3, and may be $1"
  echo "$2: $3 of $1"
}

# lines_added DIR PATCH...: prints "LINES own|upstream" for each file of src/main in each patch.
lines_added() {
  plain_git "$1" apply --numstat "${@:2}" |
    awk 'FILENAME != "-" { stock[$0]; next }
      $3 ~ "/src/main/" { print $1, ($3 in stock ? "upstream" : "own") }' \
      <(plain_git "$1" ls-tree -r --name-only stock) -
}

sum() {
  awk '{ sum += $1 } END { print sum + 0 }'
}

# check_budgets DIR: a committer has to read the core, and each hunk can refuse a tree.
check_budgets() (
  local budget
  plain_git "$1" diff --numstat --diff-filter=M stock series -- "$src/main" | sort -n >"$scratch/hunks"
  within 500 "lines added to upstream's files" "$(sum <"$scratch/hunks")"
  within 50 'lines added to one of them' "$(tail -n 1 "$scratch/hunks" | sum)"
  for budget in progress:1200 status:1700 caching:1100 skew:1600 core:3300; do
    select_parts "${budget%:*}"
    within "${budget#*:}" "lines of source in ${budget%:*}" "$(lines_added "$1" "${patches[@]}" | sum)"
  done
  within 14 'patches in the core' "${#patches[@]}"
  within 150 "lines that the core adds to upstream's files" \
    "$(lines_added "$1" "${patches[@]}" | sed -n /upstream/p | sum)"
)

check_series() {
  local base=$1 tree=$scratch/default other problems
  make_tree "$tree" "$default_base" "${patches[@]}"
  problems=$(plain_git "$tree" log --format= --name-only stock.. -- . ":!$src")
  [[ -z $problems ]] || die "the series changes files outside $src: $problems"
  write_patches "$tree" "$scratch/patches"
  renew_second_versions || die "the series does not fit HBase $hbase_3_base"
  problems=$(diff_own_files "$tree" | cut -f 2)
  problems+=$(diff --recursive --brief --exclude=README.md "$root/patches" "$scratch/patches" || :)
  [[ -z $problems ]] || die "patches/ is stale: run 'series.sh export'"$'\n'"$problems"
  echo "patches/ is current"
  check_budgets "$tree"

  for other in "${supported_bases[@]}"; do
    [[ $other == "$base" ]] || apply_in_parts "$other"
  done
  apply_in_parts "$base"
  maven "$root" dependency:build-classpath -Dhbase.version="$base" \
    -Dmdep.outputFile="$scratch/classpath"
  mkdir "$scratch/classes"
  cd "$scratch/$base"
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    "$root/dev-support/prefixes/src/dev/scanseries/CompilePrefixes.java" \
    "$scratch"/{classpath,steps,classes} || die "the series does not compile on HBase $base"
  echo "compiles on $base after each patch, and in parts"
}

# A function that fails inside $(...) must stop the script as well.
shopt -s inherit_errexit 2>/dev/null || true

verb=${1:-} base='' parts='' no_tests='' operand=''
shift || :
while (($#)); do
  case $1:${2:+value} in
    --base:value) base=$2; shift ;;
    --parts:value) select_parts "$2"; shift ;;
    --no-tests:*) no_tests=true ;;
    --help:* | -h:*) verb=--help ;;
    [!-:]*) [[ -z $operand ]] || verb=''; operand=$1 ;;
    *) verb='' ;;
  esac
  shift
done

case $verb${base:+ base}${parts:+ parts}${no_tests:+ no-tests}${operand:+ operand} in
  apply | 'apply base') apply_to_work_repository "${base:-$default_base}" ;;
  'apply operand' | 'apply parts operand' | 'apply no-tests operand' | 'apply parts no-tests operand')
    apply_to_users_tree "$operand"
    ;;
  'list parts') printf '%s\n' "${patches[@]}" ;;
  'jar parts' | 'jar base parts') build_jar "${base:-$default_base}" ;;
  export | 'export operand') export_series ${operand:+"$operand"} ;;
  check | 'check base') check_series "${base:-$default_base}" ;;
  --help* | -h*) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
