#!/bin/sh
# usage: remote.sh PROGRAM PORT OPTIONS ADDRESS REMOTE_SHELL... HOST
# Sends PROGRAM to HOST, where remote_server.sh runs it as a server, and measures against it.
program=$1 port=$2 options=$3 address=$4
shift 4

size=$(($(wc -c <"$program")))
# The far script has no single quote, so that any login shell passes it on whole.
script=$(grep -v '^#' "${0%/*}/remote_server.sh" | tr '\n' ' ')
rm -f to-remote from-remote
mkfifo to-remote from-remote || exit 1
"$@" "sh -c '$script' sh $size $port" <to-remote >from-remote &
exec 3>to-remote 4<from-remote
cat "$program" >&3

state=
while read -r state system <&4; do
	case $state in ready | no-rpcbind) break ;; *) echo "$state $system" ;; esac
done
case $state in
ready)
	echo "[ Networking remote to $address: $system ]"
	# shellcheck disable=SC2086
	"$program" $options "$address" 3>&- 4<&-
	status=$?
	;;
no-rpcbind)
	echo "No RPC on $address: rpcbind does not answer there"
	status=0
	;;
*)
	echo "${program##*/} could not be started on $address; check that SSH logs in without a password"
	status=1
	;;
esac
# The server ends when this closes, and so also when this script is killed.
exec 3>&-
wait
exit $status
