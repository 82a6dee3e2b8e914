"""The text of lmbench's reference page."""

# ruff: noqa: E501  (a row of a Markdown table is one line)

PUBLISHING = (
    "lmbench's licence allows publishing only results of unmodified benchmarks, and a formal publication "
    "must give all results and the raw file. Runs with the detail summary or the subset development are "
    "partial, and must be called so; the profile lmbench-full gives a whole run."
)
NOTES = """\
benchwiz builds lmbench 3.0-a9 and calls its programs one by one. It prints the tables of `make see`
from the raw values, with a reason for every blank cell. Each run keeps a raw results file,
`exports/CELL/lmbench.0`, which lmbench's own `scripts/getsummary` reads. That file names the host and
the kernel, but no user, mount or address.

### Detail

| `detail` | What runs |
|---|---|
| `full` | Every call of the stock script, with its arguments. All curves are kept. |
| `summary` | The stock calls that fill a cell, with their arguments. `lat_mem_rd` and `par_mem` cannot measure a single size, so two small drivers call their unmodified routines for the rows that the tables use. |

`python -m benchmarks.lmbench_summary` compares `summary` with the stock script, in time and cell by cell.

### From the stock dialogue

An existing CONFIG file works as answers: `benchwiz --answers bin/x86_64-linux-gnu/CONFIG.myhost`.
It is read as text and never executed.

| Prompt or variable | Answer |
|---|---|
| MULTIPLE COPIES | `copies` |
| Job placement | `placement`, `custom_cpus` |
| MB | `mb`: at most 2047, or 1024 in 32-bit user space |
| SUBSET and its 18 questions | `subset`, `groups` |
| FASTMEM, SLOWFS | `fastmem`, `slowfs` |
| DISKS | `disks`, `disk_description` |
| REMOTE, RSH, RCP | `remote`, `remote_shell` |
| Processor mhz | `mhz` |
| FSDIR | `fsdir` |
| ENOUGH, LINE_SIZE | `enough`, `line_size`: suggested, not calibrated |
| TIMING_O, LOOP_O | Always 0, as in the stock script without a CONFIG |
| Status output file | The run's log |
| Mail results | Nothing is mailed |

### Building

The programs are compiled directly, with `-O -std=gnu89` and the definitions that the stock probes find on
Linux. lmbench's Makefile and scripts are not used, so patches to them have no effect. gcc 12, 15 and 16,
clang 14, musl and static cross builds have been tried. Only `lat_rpc` uses libtirpc; without it the
two RPC cells stay blank. Keep gcc and `-O`: clang and `-O2` remove arithmetic loops, which the finding
`optimised-away` reports.

Only the programs that the chosen groups and detail need are built. A later choice gets a build folder of
its own, and copies what an earlier one made with the same source, compiler and flags.

### Networking

Each server lives for one step, in a network namespace with only loopback, which has none of the machine's
firewall rules. Where no namespace can be had, the servers listen on all interfaces for that step and the HTTP
benchmark is skipped, since `lmhttp` serves any file. Root gets a private `rpcbind`; other users need the
machine's own to be running.

A remote host must accept your SSH key, resolve by the name that you give, and run this machine's binaries
(for another libc, add a variant with `ldflags = "-static"`). Its server is copied to a temporary folder,
and ends when the SSH connection does. HTTP is not measured against remote hosts.

### Traps

| In stock lmbench | Here |
|---|---|
| With no server, the TCP clients time their own failure | The server's port must be free, and is awaited |
| With no runnable `/tmp/hello`, exec and sh come out too fast | It is checked, and removed afterwards. One that is already there is left alone, and the step fails |
| MMAP or PAGEFAULT without FILE gives no data; a missing file gives `inf` | Each step makes sure of the file |
| MB from 2148 up overflows `stream`, `tlb` and `lat_pagefault` | It is refused; imported `stream` figures are left out |
| The summary takes the last row of a sweep that was cut | The cell stays blank, with the finding `truncated` |
| `par_mem` reports more parallel loads than it has chains | Such rows are left out, with the finding `impossible-value` |
| Errors land among the results, and the status is 0 | The finding `tool-error`; a step with no result fails |
| `TMPDIR`, or any option, moves `lat_fs` to another file system | Neither is passed |
| int64 add is always blank | It is filled |
| A placement counts CPUs within the inherited mask, wrongly from 31 up | `custom_cpus` are real CPU numbers; a patch mends the mask |
| `lat_rpc -S` crashes; `disk` overflows from 300 GiB up | Patches |

### Metrics

A cell has the same name and unit in a live run, a raw file and a summary.out: `null_call`, `fork`,
`ctx_2p_0k`, `tcp_latency`, `mem_read`, `l1_latency` and so on. Curves are `NAME_by_size`, with the label
`size` in bytes. Remote figures are `remote_NAME` with the label `remote`, which a summary.out does not give.
In an imported summary, rows of one host and kernel are samples of one figure, and other rows get the labels
`host` and `os`. Its cells are cut to their width, so prefer the raw file. `disk_read` is the median over
the zones, and `disk_slow_seek` that of the seeks over 1 ms, which are all that lmbench prints.

With one copy and the default placement, the system call, signal, arithmetic and memory steps are pinned to the
fastest of the chosen CPUs.

### Programs run by hand

`import` reads single programs too. `bw_mem`, `bw_file_rd`, `bw_mmap_rd`, `bw_tcp`, `lat_mmap`, `par_mem` and
`lat_mem_rd` print bare numbers, so they need their command line above them. They give points of a curve, such as
`mem_partial_read_by_size` for `bw_mem 16m rd` and `random_load_latency_by_size` for `lat_mem_rd -t`, and never a
table's cell. `-P` and `-m` become the labels `copies` and `message`.

| Program | Gives |
|---|---|
| `mhz`, `line` | `mhz`, `line_size`. Without `-v`, `line` needs its command line |
| `lat_usleep` | `sleep_usleep`, `sleep_nanosleep` and so on, with the label `asked_us` |
| `cache` | `level_size`, `level_latency` and `level_parallelism`, with the label `level` |
| `lat_cmd`, `bw_udp`, `lmdd` | `command`, `udp_bandwidth`, `lmdd_bandwidth` |
| `lat_pmake`, `lat_dram_page` | `pmake`, `dram_page_miss`. Both need their command line |

### In a bundle

RPC, HTTP and remote hosts are left out. Under qemu-user without binfmt_misc, `lat_proc` cannot start its
test program; its exec and sh figures then get a finding and stay out of comparisons.
"""
