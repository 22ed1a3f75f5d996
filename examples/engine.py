"""Forward checking as an Engine class: it has an option, counts its nodes and takes candidates."""

from sudoku_cp.plugins import Engine, Option, digits_of


class Forward(Engine):
    summary = "Forward checking on the all-different constraints"
    options = (Option("order", "fewest", ("first", "fewest"), "which cell to try next"),)

    @staticmethod
    def refusal(structure):
        is_classic = not structure.rules and not structure.geometry.variables
        return None if is_classic else "Forward takes no variant rules"

    def run(self, domains, search):
        search.statistics["nodes"] = 0
        left = {cell: set(digits_of(mask)) for cell, mask in enumerate(domains)}
        return all(search.found(grid) for grid in self.extend({}, left, search))

    def extend(self, written, left, search):
        search.stop.check()
        search.statistics["nodes"] += 1
        if not left:
            yield [written[cell] for cell in sorted(written)]
            return
        cell = self.next_cell(left)
        for digit in sorted(left[cell]):
            rest = {at: digits for at, digits in left.items() if at != cell}
            for peer in rest.keys() & self.structure.peers[cell]:
                rest[peer] = rest[peer] - {digit}
            yield from self.extend(written | {cell: digit}, rest, search)

    def next_cell(self, left):
        """In either order, a cell that leaves no choice goes first."""
        fewest = min(left, key=lambda at: len(left[at]))
        if self.settings["order"] == "fewest" or len(left[fewest]) < 2:
            return fewest
        return min(left)
