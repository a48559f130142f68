// The patterns that have names: for use in place of a file, and for labelling a census.
#pragma once

#include <span>
#include <string_view>

namespace tilelife::driver {

struct KnownPattern {
  std::string_view name;
  std::string_view apgcode;  // canonical under Conway's rule; empty for those that do not recur
  std::string_view rle;      // empty where the apgcode draws it the usual way up
};

std::span<const KnownPattern> known_patterns();

// Among those and the named objects. Ignores case, blanks and hyphens. Null if there is none.
const KnownPattern* find_known_pattern(std::string_view name);

// Empty if the object has no common name.
std::string_view common_name(std::string_view apgcode);

// What the Life community calls the objects that Conway's soups leave most often, beyond the built-in
// patterns. In order of apgcode.
std::span<const KnownPattern> named_objects();

}  // namespace tilelife::driver
