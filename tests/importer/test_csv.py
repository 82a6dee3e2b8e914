import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wizard.importer.csv_file import find_layout, read_csv
from wizard.model.errors import BadInput

PLAIN = "name,value,unit\nopen,1250.5,ns\nread,80,MB/s\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "open,1250.5,ns\nread,80,MB/s",
        "Results of week 4,,\n\n Name , VALUE , Unit\n,,\nopen , 1250.5 , nsec\n\nread,80,MB/s,\n",
        'unit,name,value,notes\nns,open,"1,250.5","cold,\nfirst try"\nMB/s,read,8e1,\n',
        "sep=;\nname;value;unit\nopen;1.250,5;ns\nread;80;MB/s\n",
        "name\tvalue\tunit\nopen\t1 250,5\tns\n# a remark\nname\tvalue\tunit\nread\t80\tMB/s\n",
        "name,value,unit\nopen,１２５０.５,ｎｓ\nread,80,MB/s\n",
        "测例,数值,单位\nopen,1250.5,ns\nread,80,MB/s\n",
    ],
)
def test_as_people_and_spreadsheets_save_it(imported, text):
    run = imported(text, "os.csv")
    found = [(m.name, m.value, m.unit, m.better) for m in run.metrics]
    assert found == [("open", 1250.5, "ns", "lower"), ("read", 80, "MB/s", "higher")]
    assert not run.findings


def test_it_is_known_by_its_content(imported):
    assert len(imported(PLAIN, "figures.txt").metrics) == 2


def test_other_columns_are_labels_and_repeated_rows_are_samples(imported):
    rows = "".join(f"yield,6.10,{count},{count * 3},ns\n" for count in (1, 10, 100, 100))
    *_, last = imported("name,kernel,num,value,unit\n" + rows, "os.csv").metrics
    assert (last.labels, last.axis, last.samples) == (
        {"log": "os", "kernel": "6.10", "num": 100},
        "num",
        [300, 300],
    )


def test_a_total_below_the_rows_is_no_figure(imported):
    run = imported(PLAIN + "Total,1330.5,\n", "os.csv")
    assert (len(run.metrics), run.findings[0].code) == (2, "total-row")


def test_what_is_missing_is_named(imported):
    run = imported("name,value,unit\nopen,,ns\nread,3,apples\n", "os.csv")
    assert [finding.code for finding in run.findings] == ["missing-value", "no-direction"]
    assert imported("name,value,unit,better\nread,3,apples,Lower\n", "os.csv").metrics[0].better == "lower"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("name,value,unit\nopen,fast,ns\n", "line 2: 'fast' is not a number"),
        ('name,value,unit\nopen,"1,250",ns\n', "line 2: '1,250' could be 1250 or 1.25"),
        ("name;value;unit\nopen;1.250;ns\n", "could be 1.25 or 1250"),
        ("name;value;unit\na;1.5;ns\nb;2,5;ns\n", "line 3: .* write all alike"),
        ("name,value,unit\nopen,12,5,ns\n", "line 2 has more cells"),
        ("name,value,unit\nopen,12,5\n", "the unit is the number 5"),
        ("name,value,unit\n,12,ns\n", "no name"),
        ("name,value,value\na,1,2\n", "two columns"),
        ('name,value,unit\nopen,12,"ns\nread,3,ns\n', "quote is not closed"),
        ("name,value,unit\n打开,12,ns\n".encode("gbk"), "save it as CSV UTF-8"),
        (PLAIN.encode("utf-16"), "UTF-8"),
        ("name,unit\nopen,ns\n", "the columns name and value"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(imported, rows, cause):
    with pytest.raises(BadInput, match=cause):
        imported(rows, "os.csv")


@given(st.text('ab1.,;"\n\r\t\0 -e'))
def test_any_rows_give_figures_or_a_message(rows):
    text = "name,value,unit\n" + rows
    with contextlib.suppress(ValueError):
        assert all(
            item.name for item in read_csv(text, find_layout(text, named_csv=True)) if hasattr(item, "value")
        )
