import pytest

from gitmem.facts.fact import FactKind
from gitmem.facts.reading import Source
from tests.check.stories import after_change, edited

ORDERS = r'''defmodule Shop.Orders do
  @moduledoc """
  Once called retired_ledger.
  """
  @max_items 25
  @colours [:red, :green]
  defstruct [:buyer, currency: "EUR"]
  @type order_id :: integer
  @callback on_paid(receipt) :: :ok

  @doc "Replaces retired_ledger."
  def place_order(basket, retries \\ 3) when retries > 0 do
    subtotal = 1 # not retired_ledger
    charge(%{"gateway" => "test"}, timeout_ms: 500)
  end

  defp is_open?, do: true
  defmacro traced(block), do: block
  defguard is_small(count) when count < 5
end

defimpl Printable, for: Shop.Orders do
  def printed(order), do: ~H"<.order_row />" <> ~s(plain words)
end
'''
PROJECT = {"lib/shop/orders.ex": ORDERS}
SOURCE = Source("orders.ex", ORDERS.encode())


@pytest.mark.parametrize(
    ("name", "kind", "owner", "value", "members"),
    [
        ("Shop.Orders", FactKind.NAMESPACE, "Orders", None, ()),
        ("Orders", FactKind.DEFINITION, "Shop", None, ()),
        ("max_items", FactKind.MEMBER, "Orders", "25", ()),
        ("buyer", FactKind.OPTION, "Orders", None, ()),
        ("currency", FactKind.OPTION, "Orders", "EUR", ()),
        ("order_id", FactKind.DEFINITION, "Orders", None, ()),
        ("on_paid", FactKind.DEFINITION, "Orders", None, ("receipt",)),
        ("place_order", FactKind.DEFINITION, "Orders", None, ("basket", "retries", "3")),
        ("retries", FactKind.OPTION, "place_order", "3", ()),
        ("subtotal", FactKind.LOCAL, "place_order", "1", ()),
        ("gateway", FactKind.OPTION, "place_order", "test", ()),
        ("timeout_ms", FactKind.OPTION, "place_order", "500", ()),
        ("is_open?", FactKind.DEFINITION, "Orders", None, ()),
        ("traced", FactKind.DEFINITION, "Orders", None, ("block",)),
        ("is_small", FactKind.DEFINITION, "Orders", None, ("count",)),
        ("printed", FactKind.DEFINITION, "Orders", None, ("order",)),
        ("charge", FactKind.USE, "", None, ()),
        ("order_row", FactKind.USE, "", None, ()),
        ("plain", FactKind.MENTION, "", None, ()),
    ],
)
def test_what_a_name_is(name, kind, owner, value, members):
    fact = next(SOURCE.named(name))

    assert (fact.kind, fact.owner, fact.value, fact.members) == (kind, owner, value, members)


def test_a_list_of_atoms_is_a_set():
    assert ("colours", ("red", "green")) in [(fact.name, fact.members) for fact in SOURCE.declarations]


def test_docs_and_comments_hold_no_names():
    assert list(SOURCE.named("retired_ledger")) == []


@pytest.mark.parametrize(
    ("line", "old", "new", "fix"),
    [
        ("Orders start in `place_order`.", "place_order", "submit_order", "submit_order"),
        ("Orders start in `Shop.Orders.place_order`.", "place_order", "submit_order", "submit_order"),
        ("Orders start in `place_order/2`.", "place_order", "submit_order", "submit_order"),
        ("Orders live in `Shop.Orders`.", "Shop.Orders", "Shop.Purchases", "Shop.Purchases"),
        ("`max_items` is 25.", "@max_items 25", "@max_items 40", "40"),
        ("`@max_items` is 25.", "@max_items 25", "@max_items 40", "40"),
    ],
)
def test_a_change_to_elixir_makes_its_line_stale(repo, line, old, new, fix):
    [finding] = after_change(repo, line, PROJECT, edited(PROJECT, old, new))

    assert (finding.level, finding.replacement) == ("stale", fix)


def test_a_change_to_a_body_leaves_the_line_true(repo):
    line = "Orders start in `place_order`, in `Shop.Orders`."

    assert after_change(repo, line, PROJECT, edited(PROJECT, " when retries > 0", "")) == []
