"""The Chinese wording of reports, by the English phrase."""

_WORDS = """
    higher 越高越好; lower 越低越好; better 更好; worse 更差; unit 单位; value 数值; ratio 比值
    above 高于基准; below 低于基准; repeat 重复; overall 总体; in 适用于
    pass 通过; fail 失败; broken 异常; warn 警告; skip 跳过; timeout 超时; crash 崩溃; test 测试; note 备注
    verdict 结果; verdicts 结果; changes 变化; changed 结果改变; baseline 基准; none 无; yes 是; no 否
    complete 已完成; failed 失败; stopped 已停止; interrupted 已中断; running 运行中; skipped 已跳过
    clean 无干扰; disturbed 受干扰; unknown 未知; verified 已校验; from 来源
    variant 构建变体; load 负载; threads 线程数; copies 副本数; log 日志; size 大小; count 次数
    host 主机; board 开发板; processor 处理器; architecture 架构; CPUs CPU数量; clock 主频; caches 缓存
    memory 内存; environment 环境变量; preload 预加载库; objects 目标文件; program 程序; definition 定义
    distribution 发行版; kernel 内核; governor 调频策略; source 源码; version 版本; compiler 编译器
    flags 编译选项; patches 补丁; Build 编译; Run 执行; Notes 说明; Environment 测试环境; Comparison 对比
    Results 测试结果; Findings 发现的问题; Method 测试执行过程; Replay 复现方法; None. 无。
"""

PHRASES = {
    **dict(pair.split() for line in _WORDS.strip().splitlines() for pair in line.split(";")),
    ", ": "，",
    "{topic}: {text}": "{topic}：{text}",
    "higher is better": "越高越好",
    "lower is better": "越低越好",
    "direction": "方向",
    "idle load": "空负载",
    "cpu load": "CPU 负载",
    "io load": "IO 负载",
    "memory load": "内存负载",
    "network load": "网络负载",
    "1 thread": "单线程",
    "1 copy": "1 个副本",
    "1 test": "1 项测试",
    "{count} threads": "{count} 线程",
    "{count} copies": "{count} 个副本",
    "{count} tests": "{count} 项测试",
    "{count} runs": "{count} 次运行",
    "{count} more": "另 {count} 项",
    "{count} samples": "{count} 个样本",
    "C library": "C 库",
    "isolated CPUs": "隔离的 CPU",
    "file system": "文件系统",
    "linker flags": "链接选项",
    "Benchmark report: {subject}": "测试报告：{subject}",
    "Written by benchwiz {version}.": "本报告由 benchwiz {version} 生成。",
    "Note on {run}: {note}": "{run} 的备注：{note}",
    "imported on {when}": "导入于 {when}",
    "started on {when}": "开始于 {when}",
    "took {time}": "用时 {time}",
    "findings: {count}": "发现 {count} 个问题",
    "And {count} more of this kind.": "另有 {count} 条同类问题。",
    "No results.": "没有结果。",
    "These results were imported from logs, which do not describe the machine.": (
        "这些结果由日志导入，日志中没有机器的信息。"
    ),
    "Before you publish: {rule}": "发布须知：{rule}",
    "All figures": "全部数据",
    "Median of {count} samples; ± is half their range.": "取 {count} 个样本的中位数；± 为极差的一半。",
    "Worst cases are the largest of {count} samples.": "最坏情况取 {count} 个样本中的最大值。",
    "And {count} more; --details lists them all.": "另有 {count} 项未列出。",
    "{name} by {axis}": "{name} 随{axis}的变化",
    "The best {keys}": "{keys} 的最佳取值",
    "best (*)": "最佳（*）",
    "cannot be told from it (=)": "与最佳无显著差异（=）",
    "any: too few samples to tell": "均有可能：样本太少，无法判断",
    "too few samples of {points}": "{points} 的样本太少",
    "With under {count} samples a point, the best may be so by chance; set repeat to 5.": (
        "每个点的样本少于 {count} 个时，最佳值可能出于偶然；请将 repeat 设为 5。"
    ),
    "Figures that are not valid (!) are not ranked; see the findings.": "无效数据（!）不参与排名。",
    "Some points have no figure, and one of those may be better.": "部分点没有数据，其中可能有更好的。",
    "Some samples were disturbed, which may have changed the order.": "部分样本受到干扰，排名可能因此改变。",
    "By {axis}": "随{axis}的变化",
    "Samples by latency ({unit}), on a log scale": "延迟分布（{unit}），样本数为对数坐标",
    "Dashed lines mark the cache sizes.": "虚线标出各级缓存的容量。",
    "Whiskers span the least and the greatest sample.": "误差线表示样本的最小值和最大值。",
    "The axis is logarithmic.": "坐标轴为对数坐标。",
    "{count} at {limit} {unit} or more are not drawn.": "{count} 个不小于 {limit} {unit} 的样本未画出。",
    "Failed steps": "失败的步骤",
    "Skipped steps": "跳过的步骤",
    "Trust: unknown; a log does not tell whether the machine was quiet.": (
        "可信度：未知；从日志无法得知测试时机器是否受到干扰。"
    ),
    "Trust: nothing disturbed the measurements.": "可信度：测量过程未受干扰。",
    "Trust, by measured step: {states}.": "可信度（按测量步骤计）：{states}。",
    "Patch {name}: {reason}": "补丁 {name}：{reason}",
    "What the logs tell": "日志中的信息",
    "The first {shown} of {count} test commands": "{count} 条测试命令中的前 {shown} 条",
    "Save these answers as answers.toml, and run this command.": (
        "将以下配置保存为 answers.toml，然后执行此命令。"
    ),
    "{runs}, compared by {label}": "{runs}，按{label}对比",
    "{runs} against the baseline {base}": "{runs} 与基准 {base} 的对比",
    "What differs": "配置差异",
    "No difference between the setups is known.": "未发现配置差异。",
    "The systems differ in these, likeliest to matter first. They are leads, not causes.": (
        "系统设置的差异如下，可能影响较大的排在前面。它们只是线索，并非已证实的原因。"
    ),
    "And {count} more ({parts})": "另有 {count} 项（{parts}）",
    "And {count} more, which the JSON lists.": "另有 {count} 项，见 JSON 输出。",
    "No system was recorded for {sides}, so whether settings differ is unknown.": (
        "{sides} 没有系统记录，其设置是否不同无从得知。"
    ),
    "Not read in full on a side, so these may differ unseen: {parts}.": (
        "以下各项有一方未能完整读取，可能存在未发现的差异：{parts}。"
    ),
    "kernel configuration": "内核配置",
    "kernel arguments": "内核参数",
    "mitigations": "漏洞缓解措施",
    "huge pages": "大页",
    "CPU frequency": "CPU 频率",
    "idle states": "空闲状态",
    "disks": "磁盘",
    "mounts": "挂载选项",
    "limits": "资源限制",
    "not set": "未设置",
    "not built in": "未编入内核",
    "geometric mean": "几何平均",
    "Ratio to {base}": "与 {base} 的比值",
    "geometric mean of max": "max 的几何平均",
    "worst case": "最坏情况",
    "2x better means twice the baseline's rate, or half its time.": (
        "“2x 更好”表示速率为基准的两倍，或用时为基准的一半。"
    ),
    "The sides differ by {label}; no other difference is known.": "各方的{label}不同；未发现其他差异。",
    "Figures that only one side has are left out: {parts}.": "仅一方才有的数据未列出：{parts}。",
    "{count} in {side} ({suites})": "{side} 有 {count} 项（{suites}）",
    "These runs have no result in common, so there is nothing to compare. They hold:": (
        "这些运行没有共同的结果，因此无法对比。各自包含："
    ),
    "build {value}": "构建 {value}",
    "A ratio is the value over the baseline's.": "比值为该数值除以基准的数值。",
    "With no mark, a change is significant: Mann-Whitney, two-sided, p < 0.05.": (
        "无标记表示差异显著（双侧 Mann-Whitney 检验，p < 0.05）。"
    ),
    "A ~ means no significant difference.": "~ 表示差异不显著。",
    "A ? means too few runs to tell it from noise; four a side are the least.": (
        "? 表示运行次数太少，无法与噪声区分；每一方至少需要四次。"
    ),
    "A ! means not comparable, and left out of the mean.": "! 表示不可比较，不计入平均值。",
    "A * means that a step behind it was disturbed; see that run's findings.": (
        "* 表示相关步骤受到干扰，详见该次运行发现的问题。"
    ),
    "95% interval": "95% 置信区间",
    "{count} for {figure}": "{figure} {count} 次",
    "More repeats on each side would settle a ~ that is real: about {parts}.": (
        "若标有 ~ 的差异确实存在，每一方大约还需重复：{parts}。"
    ),
    "The machine is unknown for {sides}, so it may differ in any way.": (
        "{sides} 的机器未知，可能存在任何差异。"
    ),
    "The board and processor are unknown for {sides}.": "{sides} 的开发板和处理器未知。",
    "Unknown on a side, and so not compared: {topics}.": "以下各项有一方未知，因此未作对比：{topics}。",
    "What is stated of the setups agrees; all else is unknown.": "已注明的配置一致，其余未知。",
    "{run} has not reached its end ({status}), so this report has only a part of its results.": (
        "{run} 尚未运行完毕（{status}），本报告只包含部分结果。"
    ),
    "{suite} tests": "{suite} 测试",
    "not run": "未运行",
    "newly failing": "新增失败",
    "newly passing": "新增通过",
    "failing, not in the baseline": "失败，基准中没有此项",
    "failed, now not listed": "此前失败，本次未列出",
    "Hardware counters": "硬件计数器",
    "step": "步骤",
    "cache misses": "缓存未命中",
    "branch misses": "分支预测失败",
    "counted": "计数时间占比",
    "IPC is instructions per cycle. All are of the whole program, with its start-up.": (
        "IPC 为每周期指令数。各项均针对整个程序，包括其启动过程。"
    ),
    "Each is the median of the repeats.": "各项为多次重复的中位数。",
    "Counted below 100% means an estimate: the events took turns, or the step also ran on "
    "another type of core.": "计数时间占比低于 100% 时为估计值：各事件轮流计数，或步骤也用过另一类核心。",
    "The kernel's work is left out, since only root may count it here.": (
        "不含内核的工作，因为本机只有 root 才能对其计数。"
    ),
    "What is missing could not be counted on this CPU.": "缺少的项目无法在此 CPU 上计数。",
    "Timeline": "时间线",
    "Clock": "频率",
    "Temperature": "温度",
    "Pressure": "压力",
    "start": "开始",
    "% of the time that a task waited": "有任务等待的时间占比，%",
    "{topic} ({unit}) over the measured time ({time})": "{topic}（{unit}）随测量时间（{time}）的变化",
    "Each step's worst reading: the lowest clock, the highest temperature and pressure.": (
        "各步骤的最差读数：最低频率、最高温度和最高压力。"
    ),
    "Not shown by this machine: {topics}.": "本机不提供：{topics}。",
    "The timeline cost {cost} ms of CPU time in {time}, or {share} of one CPU (readings: {count}).": (
        "时间线在 {time} 内耗用 {cost} ms CPU 时间，即单个 CPU 的 {share}（读数：{count} 次）。"
    ),
}
