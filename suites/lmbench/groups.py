"""lmbench's 18 groups of benchmarks, and the subsets that its dialogue offers."""

GROUPS = {
    "syscall": "system calls",
    "select": "select on files and sockets",
    "sig": "signals and protection faults",
    "proc": "fork, exec and sh",
    "pagefault": "page faults",
    "file": "file create, delete, write and reread",
    "mmap": "mmap latency and bandwidth",
    "ctx": "context switches",
    "pipe": "pipes",
    "unix": "UNIX sockets",
    "udp": "UDP latency",
    "tcp": "TCP latency and bandwidth",
    "connect": "TCP connection cost",
    "rpc": "Sun RPC; needs libtirpc and rpcbind",
    "http": "a small web server",
    "bcopy": "memory bandwidth",
    "mem": "memory latency, TLB and parallelism",
    "ops": "arithmetic",
}
SUBSET_GROUPS = {
    "all": frozenset(GROUPS),
    "hardware": frozenset({"bcopy", "mem", "ops"}),
    "os": frozenset(GROUPS) - {"mem", "ops"},
}
FILE_GROUPS = frozenset({"file", "mmap", "pagefault"})
