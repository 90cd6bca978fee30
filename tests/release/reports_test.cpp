#include <algorithm>
#include <map>
#include <thread>

#include "lab/sweep.hpp"
#include "release/released.hpp"

namespace wf::test {
namespace {

using Json = nlohmann::json;

Json printed_json(const std::string& name) { return Json::parse(read(released("printed/" + name))); }

/// Fields may be added, but each of `old` must still be there with its type. A whole number must stay whole.
void expect_fields_of(const Json& old, const Json& now) {
    const Json fields = old.flatten();
    for (const auto& [path, value] : fields.items()) {
        const Json::json_pointer field(path);
        ASSERT_TRUE(now.contains(field)) << path << " is missing from " << now;
        EXPECT_STREQ(now[field].type_name(), old[field].type_name()) << path;
        EXPECT_TRUE(now[field].is_number_integer() || !value.is_number_integer()) << path;
    }
}

/// Columns may be appended.
void expect_columns(std::string_view line, const std::string& columns) {
    EXPECT_THAT(std::string(split(line, "\n").front()) + ",", ::testing::StartsWith(columns + ","));
}

Json finding_of(const Json& report, const std::string& kind) {
    for (const Json& finding : report.at("findings")) {
        if (finding.at("kind") == kind) return finding;
    }
    throw Error("There is no " + kind + " in " + report.dump());
}

TEST_F(Release, CheckKeepsItsJsonFieldsAndItsCounts) {
    const Json old = printed_json("check.json");
    const Json now = json_of("check kernel.cu");
    expect_fields_of(old, now);
    EXPECT_EQ(now.at("scene"), "kernel.cu");
    for (const auto& [name, value] : old.at("stats").items()) {
        if (name == "instructions_per_thread") continue;  // It follows the compiler's version.
        EXPECT_EQ(now.at("stats").at(name), value) << name;
    }
}

TEST_F(Release, FindingsKeepTheirNamesSeveritiesAndFields) {
    const std::map<std::string, int> counts{{"barrier", 256},     {"misaligned", 16}, {"out-of-bounds", 1},
                                            {"overwritten", 256}, {"unwritten", 32},  {"mismatch", 64},
                                            {"not-finite", 256}};
    const std::vector<std::string> warnings{"not-finite", "wraps", "truncated", "still"};
    std::filesystem::copy(released("findings"), folder.path());
    for (const auto& item : std::filesystem::directory_iterator(released("findings"))) {
        const std::string kind = item.path().stem();
        SCOPED_TRACE(kind);
        const Outcome outcome =
            attempt("check --json " + kind + (kind == "mismatch" ? ".cu --against solution.cu" : ".cu"));
        const Json finding = finding_of(Json::parse(outcome.out), kind);
        const bool warning = std::ranges::count(warnings, kind) > 0;
        expect_fields_of({{"count", 0}, {"line", 0}, {"message", ""}, {"fix", ""}}, finding);
        EXPECT_EQ(finding.at("severity"), warning ? "warning" : "error");
        EXPECT_EQ(outcome.status, warning ? 0 : 1);
        if (!counts.contains(kind)) continue;
        EXPECT_EQ(finding.at("count"), counts.at(kind));
    }
}

TEST_F(Release, FindingsKeepTheFieldsThatOnlySomeHave) {
    folder.write("short.cu",
                 "// @launch size=40x16 block=16x16 grid=(width/16, height/16)\n"
                 "__global__ void paint(uchar4* out, int width) {\n"
                 "    out[threadIdx.y * width + blockIdx.x * 16 + threadIdx.x] = make_uchar4(threadIdx.x, 0, 0, 255);\n"
                 "}\n");
    EXPECT_EQ(finding_of(json_of("check short.cu"), "unwritten").at("fix_line"), 1);

    folder.write("broken.cu", "__global__ void paint(uchar4* out) { out[0] = ; }\n");
    const Json broken = json_of("check broken.cu");
    EXPECT_EQ(finding_of(broken, "compile").at("column"), 47);
    EXPECT_TRUE(broken.at("stats").is_null());
    EXPECT_TRUE(json_of("check absent.cu").at("launch").is_null());

    folder.write("far.cu", "__global__ void paint(uchar4* out, int step) { out[threadIdx.x + 100 * step].x = 1; }\n");
    EXPECT_TRUE(finding_of(json_of("check far.cu --size 8x1 --block 8"), "out-of-bounds").at("assumption").is_string());
}

TEST_F(Release, GradingKeepsItsVerdictsAndCsvColumns) {
    std::filesystem::create_directory(folder / "class");
    std::filesystem::copy(folder / "solution.cu", folder / "class/right.cu");
    for (const std::string name : {"unsupported.cu", "unwritten.cu"})
        std::filesystem::copy(released("findings/" + name), folder / "class");
    const Outcome outcome = attempt("check class --against solution.cu --csv");
    EXPECT_EQ(outcome.status, 1);
    const std::vector<std::string_view> rows = split(trim(outcome.out), "\n");
    ASSERT_EQ(rows.size(), 4U) << outcome.out;
    expect_columns(rows[0], "scene,verdict,errors,warnings,kinds,line,message,fix,divergent_warps,sectors_per_store");
    expect_columns(rows[1], "class/right.cu,pass,0,0,,,,,0,4.00");
    expect_columns(rows[2], "class/unsupported.cu,ungraded,1,0,unsupported,5");
    expect_columns(rows[3], "class/unwritten.cu,fail");

    render("solution.cu");
    EXPECT_EQ(json_of("check solution.cu --against out.png").at("verdict"), "pass");
    EXPECT_EQ(split(trim(output_of("check solution.cu class/right.cu --json")), "\n").size(), 2U);
}

TEST_F(Release, TuneKeepsItsJsonFieldsCardsAndCsvColumns) {
    const Json old = printed_json("tune.json");
    const Json now = json_of("tune kernel.cu --card T4 --guards");
    expect_fields_of(old, now);
    EXPECT_EQ(now.at("occupancy").at("warps"), 16);
    EXPECT_EQ(now.at("calculated"), true);
    for (const auto& [card, warps] : {std::pair{"RTX 3060", 48}, {"8.6", 48}, {"A100", 64}, {"H200", 64}}) {
        const Outcome outcome = warpfield({"tune", folder / "solution.cu", "--card", card, "--json"});
        EXPECT_EQ(Json::parse(outcome.out).at("occupancy").at("max_warps"), warps) << card;
    }
    expect_columns(lab::to_csv(lab::Sweep{}),
                   "block_x,block_y,block_z,pixels_per_thread,median_us,low_us,high_us,same_picture,problem");
}

TEST_F(Release, TuneKeepsTheFieldsThatItMeasures) {
    if (!warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    const Json time{{"median_us", 0.5}, {"low_us", 0.5}, {"high_us", 0.5}};
    const Json trial{
        {"block", {1, 1, 1}}, {"pixels_per_thread", 1}, {"time", time}, {"same_picture", true}, {"problem", ""}};
    Json old = printed_json("tune.json");
    old.update({{"size", {1, 1}},
                {"guards", true},
                {"kernel", time},
                {"store_floor", time},
                {"best", trial},
                {"sweep", Json::array({trial})}});
    const Json now = json_of("tune formula.cu --guards");
    expect_fields_of(old, now);
    EXPECT_EQ(now.at("guards"), true);
    EXPECT_THAT(output_of("tune formula.cu --csv"), ::testing::StartsWith(lab::to_csv(lab::Sweep{})));
}

TEST_F(Release, BenchKeepsItsPartsRowsUnitsAndFields) {
    if (run({"ffmpeg", "-version"}).status != 0) GTEST_SKIP() << "ffmpeg is missing.";
    const auto rows_of = [](const Json& report) {
        std::map<std::string, Json> rows;
        for (const Json& section : report.at("sections")) {
            const std::string name = section.at("name");
            EXPECT_TRUE(section.at("title").is_string());
            EXPECT_TRUE(!section.at("rows").empty() || section.at("skipped").is_string());
            for (const Json& row : section.at("rows")) rows[name + "/" + row.at("id").get<std::string>()] = row;
        }
        return rows;
    };
    const auto now = rows_of(json_of("bench --quick --only sim,edit,export,check"));
    for (const auto& [id, row] : rows_of(printed_json("bench.json"))) {
        if (id.find("two_core") != std::string::npos && std::thread::hardware_concurrency() < 2) continue;
        ASSERT_TRUE(now.contains(id)) << id;
        expect_fields_of(row, now.at(id));
        EXPECT_EQ(now.at(id).at("unit"), row.at("unit")) << id;
    }
    const Json gpu = json_of("bench --quick --only gpu");
    ASSERT_FALSE(gpu.at("sections").empty());
    for (const Json& section : gpu.at("sections")) EXPECT_EQ(section.at("name"), "gpu");
}

}  // namespace
}  // namespace wf::test
