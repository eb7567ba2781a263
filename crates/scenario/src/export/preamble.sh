#!/bin/sh
# Replays a Podyard scenario on a test cluster with fake nodes, such as one from
# `kwokctl create cluster`. It creates and deletes objects there. A step that fails does not stop it.
set -u

if [ $# -ne 1 ]; then
  echo "usage: $0 CONTEXT    (the kubectl context of a test cluster with no real node)" >&2
  exit 2
fi

say() { printf '\n%s\n' "$1"; }

by_hand() {
  printf 'This step is left to you: %s.\n' "$1"
  if [ -t 3 ]; then
    printf 'Press Enter to go on. '
    read -r _ <&3
  fi
}

exec 3<&0 </dev/null
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 1
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
files=$work/files
if [ -d "$here/files" ]; then cp -R "$here/files" "$files"; fi

# A context of our own, so that a step that changes the namespace leaves yours alone.
cluster=$(kubectl config view --minify --context="$1" --output='jsonpath={.contexts[0].context.cluster}') || exit 1
user=$(kubectl config view --minify --context="$1" --output='jsonpath={.contexts[0].context.user}') || exit 1
kubectl --kubeconfig="$work/context" config set-context podyard-replay \
  --cluster="$cluster" --user="$user" --namespace=default >/dev/null || exit 1
kubectl --kubeconfig="$work/context" config use-context podyard-replay >/dev/null || exit 1
export KUBECONFIG="$work/context:${KUBECONFIG:-$HOME/.kube/config}"

# On a real node the scenario's images would run, and its steps could drain that node.
marks=$(kubectl get nodes --output='jsonpath={range .items[*]}[{.metadata.annotations.kwok\.x-k8s\.io/node}]{end}') || exit 1
case $marks in *'[]'*)
  echo "$1 has a real node (one without the annotation kwok.x-k8s.io/node), so nothing was changed." >&2
  exit 1
  ;;
esac
