/*
 * Stands in for Sun RPC, which lmbench's common header includes and only lat_rpc uses.
 * The other servers have fixed ports and never reach the port mapper calls.
 */
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#define pmap_set(program, version, protocol, port) 0
#define pmap_unset(program, version) 0
#define pmap_getport(address, program, version, protocol) 0

/* A static program, or a board without /etc/hosts, may be unable to look up localhost. */
#define gethostbyname(name) gethostbyname(strcmp(name, "localhost") ? (name) : "127.0.0.1")
