#!/bin/sh
# usage: rpc.sh private|running LAT_RPC COPIES
# "private" starts an rpcbind, and must run in network and mount namespaces of its own.
kind=$1 lat_rpc=$2 copies=$3
PATH=$PATH:/usr/sbin:/sbin

await() {
	tries=0
	until rpcinfo -t 127.0.0.1 "$1" >/dev/null 2>&1; do
		tries=$((tries + 1))
		[ $tries -lt 300 ] || { echo "$2"; exit 1; }
		sleep 0.05
	done
}

if [ "$kind" = private ]; then
	# rpcbind's socket and lock are files, which a network namespace does not hide.
	mount -n -t tmpfs benchwiz /run && mkdir /run/rpcbind || exit 1
	rpcbind -f >/dev/null 2>&1 &
fi
await 100000 "rpcbind does not answer; start it, or leave out the rpc group"
"$lat_rpc" -s
await 404040 "lat_rpc's server did not register with rpcbind"
for protocol in udp tcp; do
	# One call that takes over 25 ms ends the client, which then still exits with 0.
	for attempt in 1 2 3 4 5; do
		said=$("$lat_rpc" -P "$copies" -p $protocol localhost 2>&1)
		case $said in *microseconds) break ;; esac
	done
	echo "$said"
done
