#include "report/pictures/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

namespace warpschool::report {
namespace {

std::size_t parts_of(std::size_t whole, std::size_t part) { return (whole + part - 1) / part; }

/// A power of two, so that cells end where tiles and blocks do.
std::size_t scale_to_fit(std::size_t extent, std::size_t room) {
    return std::bit_ceil(parts_of(extent, room));
}

CellMap coarsened(const CellMap& fine, std::size_t most_rows, std::size_t most_columns) {
    const std::size_t down = scale_to_fit(fine.cells.size(), most_rows);
    const std::size_t across = scale_to_fit(fine.cells.at(0).size(), most_columns);
    CellMap map{fine.name, fine.rows, fine.columns, fine.cell_rows * down,
                fine.cell_columns * across};
    map.cells.assign(parts_of(fine.cells.size(), down),
                     std::vector<std::uint8_t>(parts_of(fine.cells[0].size(), across)));
    for (std::size_t row = 0; row < fine.cells.size(); ++row) {
        for (std::size_t column = 0; column < fine.cells[row].size(); ++column)
            map.cells[row / down].at(column / across) |= fine.cells[row][column];
    }
    return map;
}

/// In the order of a key.
constexpr std::array<CellsFigure::Sign, 5> kCellSigns{{
    {'.', CellMap::Right, "right"},
    {'X', CellMap::Wrong, "wrong"},
    {'x', CellMap::Wrong | CellMap::Right, "partly wrong"},
    {'O', CellMap::Unwritten, "not written"},
    {'o', CellMap::Unwritten | CellMap::Right, "partly written"},
}};

/// A wrong value outranks a missing one.
char sign_of_cell(std::uint8_t content) {
    const bool is_partly_right = (content & CellMap::Right) != 0;
    if ((content & CellMap::Wrong) != 0) return is_partly_right ? 'x' : 'X';
    if ((content & CellMap::Unwritten) != 0) return is_partly_right ? 'o' : 'O';
    return '.';
}

std::string caption_of(const CellMap& map) {
    return fmt::format("`{}`, {} down and {} across. A cell is {}.", map.name, map.rows,
                       map.columns,
                       map.cell_rows * map.cell_columns == 1
                           ? "one element"
                           : fmt::format("{} down and {} across", map.cell_rows, map.cell_columns));
}

}  // namespace

std::optional<Picture> picture_of_cells(const std::string& name, std::vector<std::size_t> shape,
                                        const std::vector<std::uint8_t>& contents) {
    constexpr std::size_t kMostChannels = 4;
    constexpr std::size_t kMostRows = 64;
    constexpr std::size_t kMostColumns = 128;
    if (shape.size() < 2 ||
        std::adjacent_find(contents.begin(), contents.end(), std::not_equal_to()) == contents.end())
        return std::nullopt;
    std::size_t channels = 1;
    if (shape.size() > 2 && shape.back() <= kMostChannels) {
        channels = shape.back();
        shape.pop_back();
    }
    const std::size_t columns = shape.back();
    const std::size_t rows = contents.size() / channels / columns;
    CellMap map{name, rows, columns, scale_to_fit(rows, kMostRows),
                scale_to_fit(columns, kMostColumns)};
    map.cells.assign(parts_of(rows, map.cell_rows),
                     std::vector<std::uint8_t>(parts_of(columns, map.cell_columns)));
    for (std::size_t i = 0; i < contents.size(); ++i) {
        const std::size_t pixel = i / channels;
        map.cells[pixel / columns / map.cell_rows][pixel % columns / map.cell_columns] |=
            contents[i];
    }
    return Picture{.kind = PictureKind::Cells, .cells = std::move(map)};
}

CellsFigure figure_of_cells(const CellMap& fine, const Room& room) {
    const CellMap map = coarsened(fine, room.cell_rows, room.cell_columns);
    CellsFigure figure{caption_of(map), map.cell_rows, map.cell_columns};
    std::set<char> letters;
    for (const std::vector<std::uint8_t>& cells : map.cells) {
        std::string& row = figure.rows.emplace_back();
        for (const std::uint8_t content : cells) row += sign_of_cell(content);
        letters.insert(row.begin(), row.end());
    }
    for (const CellsFigure::Sign& sign : kCellSigns) {
        if (letters.contains(sign.letter)) figure.key.push_back(sign);
    }
    return figure;
}

}  // namespace warpschool::report
