// Stan Math, through dmref's protocol. stan.py compiles it.

// Stan's own start-up gives each TBB thread a tape. One thread needs only the tape in main(),
// and without that header there is no library to link.
#define STAN_MATH_REV_CORE_INIT_CHAINABLESTACK_HPP
#include <stan/math.hpp>
#include <stan/services/util/create_rng.hpp>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace math = stan::math;
using Numbers = std::vector<double>;

struct Request {
    std::string line;

    // The number or the flat array that follows a key.
    Numbers numbers(const std::string& key) const {
        const char* place = line.c_str() + line.find('"' + key + "\": ") + key.size() + 4;
        if (*place != '[') return {std::strtod(place, nullptr)};
        Numbers found;
        for (char* end; *place != ']'; place = end) found.push_back(std::strtod(place + 1, &end));
        return found;
    }
    std::vector<int> counts(const std::string& key) const {
        Numbers given = numbers(key);
        return {given.begin(), given.end()};
    }
    Eigen::VectorXd vector(const std::string& key) const { return math::to_vector(numbers(key)); }
    double real(const std::string& key) const { return numbers(key)[0]; }
    int count(const std::string& key) const { return counts(key)[0]; }
    std::string operation() const {
        std::size_t start = line.find(": \"") + 3;
        return line.substr(start, line.find('"', start) - start);
    }
};

template <typename Function>
Numbers gradient(Function function, const Eigen::VectorXd& point) {
    double value;
    Eigen::VectorXd slopes;
    math::gradient(function, point, value, slopes);
    return math::to_array_1d(slopes);
}

template <typename Draw>
Numbers draws(const Request& r, Draw draw) {
    auto generator = stan::services::util::create_rng(r.real("seed"), 1);
    Numbers all;
    for (int left = r.count("size"); left > 0; left--)
        for (double value : draw(generator)) all.push_back(value);
    return all;
}

#define OPERATION(name, ...) {name, [](const Request& r) -> Numbers { __VA_ARGS__; }}
#define BETA_BINOMIAL(name, function) \
    OPERATION(name, return {math::function(r.count("k"), r.count("n"), r.real("a"), r.real("b"))})

const std::map<std::string, Numbers (*)(const Request&)> OPERATIONS = {
    OPERATION("logpmf",
        return {math::dirichlet_multinomial_lpmf(r.counts("x"), r.vector("alpha"))}),
    OPERATION("score",
        auto lpmf = [&](auto& alpha) {
            return math::dirichlet_multinomial_lpmf(r.counts("x"), alpha);
        };
        return gradient(lpmf, r.vector("alpha"))),
    BETA_BINOMIAL("betabinom_logpmf", beta_binomial_lpmf),
    BETA_BINOMIAL("betabinom_cdf", beta_binomial_cdf),
    BETA_BINOMIAL("betabinom_logcdf", beta_binomial_lcdf),
    BETA_BINOMIAL("betabinom_logsf", beta_binomial_lccdf),
    OPERATION("betabinom_score",
        auto lpmf = [&](auto& shapes) {
            return math::beta_binomial_lpmf(r.count("k"), r.count("n"), shapes[0], shapes[1]);
        };
        return gradient(lpmf, Eigen::Vector2d(r.real("a"), r.real("b")))),
    OPERATION("dirichlet_logpdf", return {math::dirichlet_lpdf(r.vector("p"), r.vector("alpha"))}),
    OPERATION("sample",
        return draws(r, [alpha = r.vector("alpha"), n = r.count("n")](auto& generator) {
            return math::dirichlet_multinomial_rng(alpha, n, generator);
        })),
    OPERATION("dirichlet_sample",
        return draws(r, [alpha = r.vector("alpha")](auto& generator) {
            return math::dirichlet_rng(alpha, generator);
        })),
};

void greet() {
    std::printf(R"({"protocol": 1, "version": "Math %d.%d.%d", "operations": [)",
                STAN_MATH_MAJOR, STAN_MATH_MINOR, STAN_MATH_PATCH);
    int written = 0;
    for (const auto& each : OPERATIONS)
        std::printf("%s\"%s\"", written++ ? ", " : "", each.first.c_str());
    std::puts("]}");
}

void answer(const Request& request) {
    try {
        Numbers values = OPERATIONS.at(request.operation())(request);
        std::printf(R"({"value": [)");
        int written = 0;
        for (double value : values) std::printf("%s\"%.17g\"", written++ ? "," : "", value);
        std::puts("]}");
    } catch (const std::exception& error) {
        std::string message = error.what();
        for (char& letter : message)
            if (letter < ' ' || letter == '"' || letter == '\\') letter = ' ';
        std::printf("{\"error\": \"%s\"}\n", message.c_str());
    }
}

int main() {
    math::ChainableStack tape;
    std::ios::sync_with_stdio(false);
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    greet();
    for (Request request; std::getline(std::cin, request.line);) answer(request);
}
