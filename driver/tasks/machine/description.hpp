// A machine is described in JSON, so that one from an earlier result is told of just as this one is.
#pragma once

#include <nlohmann/json.hpp>

#include "driver/support/errors.hpp"
#include "driver/tasks/machine/hardware.hpp"

namespace tilelife::driver {

using Json = nlohmann::json;

// Throws BadValue if it is of another type, or is missing and has no fallback.
template <class Value>
Value field_in(const Json& object, const std::string& key, const std::optional<Value>& fallback = {}) try {
  return fallback && (!object.contains(key) || object[key].is_null()) ? *fallback
                                                                      : object.at(key).get<Value>();
} catch (const Json::exception&) {
  throw BadValue("a row has no usable '" + key + "', so it is not a timing by 'tilelife bench'");
}

// Any field may be missing. Throws BadValue.
Facts facts_of(const Json& machine);

}  // namespace tilelife::driver
