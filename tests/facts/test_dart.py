import pytest

from gitmem.facts.fact import FactKind
from gitmem.facts.reading import Source
from tests.check.stories import after_change, edited

BASKET = """library shop.basket;

/// Once called retiredLedger.
const int maxItems = 25, minItems = 1;
const colours = <String>['red', 'green'];
var gateway = 'test';
const help = '''
  plain words
''';

typedef OnPaid = void Function(int cents);
typedef Rows<T> = List<T>;
typedef bool Filter(String sku);

enum Delivery {
  post(3),
  courier(9);

  const Delivery(this.fee);
  final int fee;
}

mixin Audited on Object {
  void audit();
}

class Tracked = Object with Audited;

extension type Sku(String code) {}

extension BasketText on Basket {
  String describe() => 'A basket';
}

class Basket with Audited {
  static const currency = 'EUR';
  final String buyer;

  Basket(this.buyer, {super.key, int slots = 4});
  const Basket.empty() : buyer = '';
  Basket.forGuest(int visit);
  factory Basket.fromJson(Map json) => Basket(json['buyer']);
  factory Basket.shared() = SharedBasket;

  bool get isOpen => true;
  set coupon(String word) {}

  @override
  void audit() {}

  Future<void> placeOrder(Card card, [int retries = 3]) async {
    final subtotal = 1; /* not retiredLedger */
    charge(timeoutMs: 500, headers: {'region': 'eu'});
  }
}

void sendReceipt(String address, String body) {
  print(body);
}
"""
PROJECT = {"lib/basket.dart": BASKET}
SOURCE = Source("basket.dart", BASKET.encode())


@pytest.mark.parametrize(
    ("name", "kind", "owner", "value"),
    [
        ("shop.basket", FactKind.NAMESPACE, "", None),
        ("maxItems", FactKind.MEMBER, "", "25"),
        ("minItems", FactKind.MEMBER, "", "1"),
        ("gateway", FactKind.MEMBER, "", "test"),
        ("OnPaid", FactKind.DEFINITION, "", None),
        ("Rows", FactKind.DEFINITION, "", None),
        ("Filter", FactKind.DEFINITION, "", None),
        ("Delivery", FactKind.DEFINITION, "", None),
        ("courier", FactKind.MEMBER, "Delivery", None),
        ("Audited", FactKind.DEFINITION, "", None),
        ("audit", FactKind.DEFINITION, "Audited", None),
        ("Tracked", FactKind.DEFINITION, "", None),
        ("Sku", FactKind.DEFINITION, "", None),
        ("code", FactKind.MEMBER, "Sku", None),
        ("BasketText", FactKind.DEFINITION, "", None),
        ("describe", FactKind.DEFINITION, "Basket", None),
        ("currency", FactKind.MEMBER, "Basket", "EUR"),
        ("buyer", FactKind.MEMBER, "Basket", None),
        ("key", FactKind.OPTION, "Basket", None),
        ("slots", FactKind.OPTION, "Basket", "4"),
        ("empty", FactKind.DEFINITION, "Basket", None),
        ("forGuest", FactKind.DEFINITION, "Basket", None),
        ("fromJson", FactKind.DEFINITION, "Basket", None),
        ("shared", FactKind.DEFINITION, "Basket", None),
        ("isOpen", FactKind.DEFINITION, "Basket", None),
        ("coupon", FactKind.DEFINITION, "Basket", None),
        ("placeOrder", FactKind.DEFINITION, "Basket", None),
        ("card", FactKind.OPTION, "placeOrder", None),
        ("retries", FactKind.OPTION, "placeOrder", "3"),
        ("subtotal", FactKind.LOCAL, "", "1"),
        ("timeoutMs", FactKind.OPTION, "", "500"),
        ("region", FactKind.OPTION, "", "eu"),
        ("sendReceipt", FactKind.DEFINITION, "", None),
        ("charge", FactKind.USE, "", None),
        ("SharedBasket", FactKind.USE, "", None),
        ("plain", FactKind.MENTION, "", None),
    ],
)
def test_what_a_name_is(name, kind, owner, value):
    fact = next(SOURCE.named(name))

    assert (fact.kind, fact.owner, fact.value) == (kind, owner, value)


def test_an_enum_and_a_typed_list_are_sets():
    sets = {fact.name: fact.members for fact in SOURCE.declarations if fact.kind is FactKind.SET}

    assert sets == {"colours": ("red", "green"), "Delivery": ("post", "courier")}


@pytest.mark.parametrize(("name", "lines"), [("placeOrder", 4), ("sendReceipt", 3), ("audit", 1)])
def test_a_function_ends_with_its_body(name, lines):
    fact = next(SOURCE.named(name))

    assert fact.end_line - fact.line + 1 == lines


def test_docs_and_comments_hold_no_names():
    assert list(SOURCE.named("retiredLedger")) == []


def test_renaming_a_method_is_blocked_and_fixed(repo):
    line = "Orders start in `Basket.placeOrder()`."
    after_change(repo, line, PROJECT, edited(PROJECT, "placeOrder", "submitOrder"))

    assert repo.gitmem("check", "--staged").code == 1

    repo.gitmem("check", "--staged", "--fix")
    repo.stage()

    assert repo.read("AGENTS.md") == "Orders start in `Basket.submitOrder()`.\n"
    assert repo.gitmem("check", "--staged").code == 0


@pytest.mark.parametrize(
    ("line", "old", "new", "fix"),
    [
        ("Decode with `Basket.fromJson`.", "fromJson", "fromMap", "fromMap"),
        ("`Delivery.courier` costs more.", "courier", "express", "express"),
        ("`maxItems` is 25.", "maxItems = 25", "maxItems = 40", "40"),
        ("Call `sendReceipt(address, body)`.", "String body)", "String body, int copies)", None),
    ],
)
def test_a_change_to_dart_makes_its_line_stale(repo, line, old, new, fix):
    [finding] = after_change(repo, line, PROJECT, edited(PROJECT, old, new))

    assert (finding.level, finding.replacement) == ("stale", fix)


def test_a_class_is_renamed_with_its_constructor(repo):
    before = {"lib/till.dart": "class CashTill {\n  CashTill(this.float);\n  final int float;\n}\n"}

    [finding] = after_change(repo, "Pay at `CashTill`.", before, edited(before, "CashTill", "CashDesk"))

    assert (finding.level, finding.replacement) == ("stale", "CashDesk")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print(body)", "log(body)"),
        ("String body)", "String body, [int? copies])"),
        ("String body)", "String body, {int? copies, bool? signed})"),
    ],
)
def test_a_new_body_or_optional_parameter_leaves_a_call_true(repo, old, new):
    line = "Call `sendReceipt(address, body)`."

    assert after_change(repo, line, PROJECT, edited(PROJECT, old, new)) == []
