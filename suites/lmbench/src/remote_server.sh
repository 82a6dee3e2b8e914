# Runs on the remote host as one line, with the arguments SIZE and PORT (0 for RPC).
# Standard input brings the program; its end stops the server.
PATH=$PATH:/usr/sbin:/sbin;
port=$2;
serving() {
if [ "$port" = 0 ]; then rpcinfo -t 127.0.0.1 404040 >/dev/null 2>&1;
else grep -Eq "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$port") 0+:0000 " /proc/net/tcp /proc/net/udp; fi;
};
folder=$(mktemp -d) || exit 1;
trap "rm -rf \"\$folder\"" EXIT;
trap "" HUP PIPE;
head -c "$1" >"$folder/server" && chmod +x "$folder/server" || exit 1;
if [ "$port" = 0 ] && ! rpcinfo -t 127.0.0.1 100000 >/dev/null 2>&1; then echo no-rpcbind; exit 0; fi;
if serving; then echo "the port of this server is in use on the remote host"; exit 1; fi;
if ! "$folder/server" -s </dev/null >/dev/null 2>"$folder/errors"; then
cat "$folder/errors"; echo "the program does not run on the remote host, which is $(uname -m)"; exit 1; fi;
tries=0;
until serving || [ $tries -ge 200 ]; do tries=$((tries + 1)); sleep 0.05; done;
serving && echo "ready $(uname -a)" && cat >/dev/null;
"$folder/server" -S localhost;
tries=0;
while serving && [ $tries -lt 100 ]; do tries=$((tries + 1)); sleep 0.05; done
