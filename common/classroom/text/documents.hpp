/// @file
/// The code inside a notebook, or inside text that was typed into a platform's form.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpschool::classroom {

/// A part of a document that may be a source file.
struct Excerpt {
    std::string name;  ///< The file's, if the document names one; else such as "cell 3.cu".
    std::string text;
};

/// The files that a Jupyter notebook's cells write, and its other code cells.
/// @return std::nullopt if it is no notebook.
std::optional<std::vector<Excerpt>> excerpts_of_notebook(const std::string& json);

/// The preformatted blocks of a page in UTF-8 or, if it has none, all its text as it is shown.
std::vector<Excerpt> excerpts_of_page(const std::string& html);

}  // namespace warpschool::classroom
