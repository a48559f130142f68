// Numbers and strings as one text, for the resume file and for messages between ranks. A number is
// a line of digits, and a string is its length on a line, its bytes and a line feed.
#pragma once

#include <charconv>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace tilelife::driver {

template <class Value>
inline constexpr bool kIsNumber = std::is_integral_v<Value> && !std::is_same_v<Value, bool>;

// Other plain data, and vectors of it, go as strings of their bytes. That suits only messages, as all
// ranks run one program.
template <class Value>
concept PlainVector =
    std::is_trivially_copyable_v<std::remove_pointer_t<decltype(std::declval<Value>().data())>>;

// Any other struct takes part by having `static auto fields(auto& self)`, which ties its members. A vector or
// a map is its size and then its items.
template <class Value>
void pack_onto(std::string& text, const Value& value) {
  const auto add = [&text](const auto&... parts) { (pack_onto(text, parts), ...); };
  if constexpr (kIsNumber<Value>) {
    text.append(std::to_string(value)).append("\n");
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    add(std::string(reinterpret_cast<const char*>(&value), sizeof value));
  } else if constexpr (PlainVector<Value>) {
    const std::string_view bytes(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    add(bytes.size());
    // Or the line feed would double the room for a large message.
    if (bytes.size() > text.capacity()) text.reserve(text.size() + bytes.size() + 1);
    text.append(bytes).append("\n");
  } else if constexpr (requires { value.second; }) {
    add(value.first, value.second);
  } else if constexpr (requires { value.size(); }) {
    add(value.size());
    for (const auto& item : value) add(item);
  } else {
    std::apply(add, Value::fields(value));
  }
}

template <class Value>
std::string pack(const Value& value) {
  std::string text;
  pack_onto(text, value);
  return text;
}

inline std::string_view take_line(std::string_view& text, std::size_t length) {
  if (length >= text.size() || text[length] != '\n') throw std::invalid_argument("a line is cut short");
  return std::exchange(text, text.substr(length + 1)).substr(0, length);
}

// Throws std::invalid_argument for a text that `pack` did not make.
template <class Value>
Value take_packed(std::string_view& text) {
  Value value{};
  if constexpr (kIsNumber<Value>) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc()) throw std::invalid_argument("a number is missing");
    take_line(text, static_cast<std::size_t>(end - text.data()));
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    const auto bytes = take_packed<std::string>(text);
    if (bytes.size() != sizeof value) throw std::invalid_argument("a record has another size");
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  } else if constexpr (PlainVector<Value>) {
    const std::string_view bytes = take_line(text, take_packed<std::size_t>(text));
    value.resize(bytes.size() / sizeof value[0]);
    bytes.copy(reinterpret_cast<char*>(value.data()), value.size() * sizeof value[0]);
  } else if constexpr (requires { typename Value::mapped_type; }) {
    for (auto count = take_packed<std::size_t>(text); count > 0; --count) {
      auto& entry = value[take_packed<std::string>(text)];
      entry = take_packed<typename Value::mapped_type>(text);
    }
  } else if constexpr (requires { value.size(); }) {
    for (auto count = take_packed<std::size_t>(text); count > 0; --count)
      value.push_back(take_packed<typename Value::value_type>(text));
  } else {
    std::apply([&]<class... Field>(Field&... field) { ((field = take_packed<Field>(text)), ...); },
               Value::fields(value));
  }
  return value;
}

template <class Value>
Value unpack(std::string_view text) {
  return take_packed<Value>(text);
}

}  // namespace tilelife::driver
