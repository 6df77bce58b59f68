/// @file
/// The picture of where a matrix is wrong.
#pragma once

#include "report/pictures/figure.hpp"

namespace warpschool::report {

/// std::nullopt unless the array has a shape and its elements differ in how they fared.
/// @param shape Outermost first. A short third extent is taken for the channels of a pixel; with
/// any other, the planes are drawn one below another.
/// @param contents A CellMap::Content for each element.
std::optional<Picture> picture_of_cells(const std::string& name, std::vector<std::size_t> shape,
                                        const std::vector<std::uint8_t>& contents);

/// Cells are merged until they fit.
CellsFigure figure_of_cells(const CellMap& fine, const Room& room);

}  // namespace warpschool::report
