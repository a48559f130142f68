// Whole patterns in and out: files, soups, scatters and copies.
#include "driver/library/internals.hpp"
#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife {

namespace {

class BoundedText final : public driver::Output {
 public:
  BoundedText(std::string& text, std::size_t most_bytes) : text_(text), most_bytes_(most_bytes) {}

 private:
  void deliver(std::string_view bytes) override {
    if (text_.size() + bytes.size() > most_bytes_)
      throw LimitError("in this format the pattern would pass the memory limit; save it to a file");
    text_ += bytes;
  }

  std::string& text_;
  std::size_t most_bytes_;
};

driver::PatternFile read_heeding(std::unique_ptr<driver::ByteSource> source,
                                 const driver::LoadOptions& reading) {
  source->heed(reading.engine.interrupt);
  return driver::read_pattern(std::move(source), reading);
}

}  // namespace

void World::State::replace(const Setting& setting,
                           const std::function<driver::PatternFile(const driver::LoadOptions&)>& make) try {
  driver::PatternFile file = make(load_options_for(setting, options()));
  heed_stop_flag();
  driver::check_method(options(), file.pattern->rule());
  std::unique_ptr<tiles::Engine> fresh = tiles::make_engine(options());
  fresh->load(std::move(file.pattern));
  engine = std::move(fresh);
  rule_origin = !setting.rule.empty()                                                 ? RuleOrigin::kCaller
                : file.names_rule || engine->rule().table() != kernel::conway_table() ? RuleOrigin::kPattern
                                                                                      : RuleOrigin::kDefault;
  info = std::move(file.info);
  warnings = std::move(file.warnings);
} catch (...) {
  rethrow_as_public();
}

void World::load(const std::string& pattern) { load_as(pattern, {}); }

void World::load_as(const std::string& pattern, const Setting& setting) {
  state_->replace(setting,
                  [&](auto& reading) { return read_heeding(driver::open_pattern(pattern), reading); });
}

void World::parse(const std::string& text, const Setting& setting) {
  state_->replace(setting,
                  [&](auto& reading) { return read_heeding(driver::open_memory("<text>", text), reading); });
}

void World::load_soup(const Soup& soup, const Setting& setting) {
  state_->replace(setting, [&](auto& reading) {
    return driver::make_start({.soup = soup_for(soup), .reading = reading});
  });
}

void World::load_scatter(const World& pattern, const Scatter& scatter, const Setting& setting) {
  state_->replace(setting, [&](const driver::LoadOptions& reading) {
    const tiles::Engine& one = *pattern.state_->engine;
    const driver::Scatter wanted = {scatter.count, {scatter.width, scatter.height}, scatter.seed};
    const tiles::Rule rule = driver::rule_for(reading, one.rule(), wanted.area);
    driver::require_room(reading.engine, static_cast<double>(one.tile_count()), 0);
    return driver::PatternFile{driver::make_scatter(wanted, one, rule, reading.engine)};
  });
}

void World::load_copy(const World& other) {
  const State::RuleOrigin origin = other.state_->rule_origin;
  state_->replace({}, [&](auto&) { return driver::PatternFile{other.state_->lend(), other.state_->info}; });
  state_->rule_origin = origin;
}

void World::clear(const Setting& setting) {
  state_->replace(setting, [](const driver::LoadOptions& reading) {
    auto map = std::make_shared<tiles::TileMap>();
    map->set_rule(driver::rule_for(reading, {}, {}));
    return driver::PatternFile{tiles::Pattern(std::move(map))};
  });
}

std::vector<std::string> World::warnings() const { return state_->warnings; }

std::vector<std::string> World::save(const std::string& path) const {
  return with_public_errors([&] {
    driver::check_generation_suffix(path);
    const std::optional<driver::PatternFormat> format = driver::PatternFormat::of_path(path);
    if (!format) {
      driver::save_png(*state_->engine, {}, path);
      return std::vector<std::string>();
    }
    format->save(*state_->engine, state_->info, driver::create_file(path), {}, state_->options().interrupt);
    return format->caveats(*state_->engine, state_->info);
  });
}

std::string World::to_png(int side) const {
  if (side < 1 || side > 1 << 14) throw InputError("a picture's side must be from 1 to 16,384 pixels");
  return with_public_errors([&] { return driver::png_of(*state_->engine, {}, side); });
}

std::string World::serialize(const std::string& format) const {
  std::string all;
  const tiles::EngineOptions& options = state_->options();
  with_public_errors([&] {
    driver::parse_format(format).save(*state_->engine, state_->info,
                                      std::make_unique<BoundedText>(all, options.memory_limit), {},
                                      options.interrupt);
  });
  return all;
}

}  // namespace tilelife
