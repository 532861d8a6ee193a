import pytest

from castlist.formats.name_list import name_list_for, read_name_list
from castlist.records import InputError, Result
from castlist.records.names.name_list import ListedPerson


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        path = tmp_path / "names.csv"
        path.write_text(text, encoding="utf-8")
        return read_name_list(path)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "Maria Keller\nÉlodie Le Gall\n",
        "\ufeff# staff\r\n\r\n  Maria  Keller \r\nÉlodie Le Gall,\r\n",
        "```text\nMaria Keller\n----\nÉlodie Le Gall\n```\n",
        "MARIA KELLER\nélodie_le_gall",
        'Keller, Maria\n"Le Gall, Élodie"\n',
        "Name\nMaria Keller\nÉlodie Le Gall\n",
        "Our people;;\n\nID;Full name;\n1;Maria Keller;\n;;\n2;Le Gall, Élodie;\n",
        "Last name\tFirst name\nKeller\tMaria\nLe Gall\tÉlodie\n",
        "Prénom;Nom\nMaria;Keller\nÉlodie;Le Gall\n",
        "name,first name\nKeller,Maria\nÉlodie Le Gall,Élodie\n",
    ],
)
def test_lists_as_people_save_them(read, text):
    assert [person.name for person in read(text).people] == ["Maria Keller", "Élodie Le Gall"]


def test_aliases_roles_and_other_columns(read):
    people = read('name,Alias,Role,Party name\nRobert Gray,"Bob Gray; Gray, Bobby",Anchor,Green\nAnn Lee,n/a,-,\n')
    assert people.people == (
        ListedPerson("Robert Gray", ("Bob Gray", "Bobby Gray"), "host", {"Party name": "Green"}),
        ListedPerson("Ann Lee"),
    )
    assert [people.role_of(name) for name in ("BOB GRAY", "Ann Lee", "Nobody Else")] == ["host", None, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,role\nAnn Lee,host\nBo Ek,hots\n", "line 3: the role is 'hots'"),
        ("name,role\n,host\n", "line 2: the name is empty"),
        ("Ann Lee\nMaria Keller,host\n", "line 2: .* add a header row"),
        ("Ann Lee, Maria Keller\n", "line 1: .* is not one name"),
        ("name,party,from\nAnn Lee,Green,45376\n", "line 2: '45376' is not a date"),
        ("\n# nobody yet\n", "lists no names"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_job_titles_under_role_are_details(read):
    assert read("Name,Role\nAnn Lee,Minister of Health\nBo Ek,Presenter\n").people == (
        ListedPerson("Ann Lee", details={"Role": "Minister of Health"}),
        ListedPerson("Bo Ek", role="host"),
    )


def test_our_own_table_of_people_gives_names_and_no_findings(read):
    header = "video,name,role,speaking_s,visible_s,confidence,title,named_by,person\n"
    people = read(header + "mon,,host,5,5,0,,,voice-1\nmon,Ann Lee,host,9,9,0.9,Pilot,caption,voice-2\n").people
    assert people == (ListedPerson("Ann Lee", details={"title": "Pilot"}),)


def test_a_list_that_was_edited_is_read_again(tmp_path):
    made, file = Result("news", 1, settings={"name_list": str(tmp_path / "names.txt")}), tmp_path / "names.txt"
    assert not name_list_for(made).people
    for name in ("Ann Lee", "Robert Ray"):
        file.write_text(name)
        assert [person.name for person in name_list_for(made).people] == [name]
