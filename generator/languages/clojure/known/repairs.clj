;; Repairs, by the name of their divergence. A repair stands in for the function or macro that it is named after, and
;; inside it that name still means the real one. It calls the real one outside its narrow condition, so that any other
;; fault there still shows, and it has to run on every dialect.

{vector-index-wraps
 [(defn get
    ([c k] (if (and (vector? c) (integer? k) (not (< -2147483649 k 2147483648))) nil (get c k)))
    ([c k d] (if (and (vector? c) (integer? k) (not (< -2147483649 k 2147483648))) d (get c k d))))
  (defn contains? [c k]
    (if (and (vector? c) (integer? k) (not (< -2147483649 k 2147483648))) false (contains? c k)))
  (defn find [c k]
    (if (and (vector? c) (integer? k) (not (< -2147483649 k 2147483648))) nil (find c k)))]

 case-misses-negative-int
 [(defmacro case [x & clauses]
    (apply list 'case (list '(fn [n] (if (and (integer? n) (neg? n)) (+ n 0) n)) x) clauses))]

 case-of-largest-int
 [(defmacro case [x & clauses]
    ;; A constant that is no int is switched on by its hash, which may be the largest int too.
    (let [wide? #(and (integer? %) (not (< -2147483649 % 2147483647)))]
      (apply list 'case x (if (some wide? (flatten clauses)) (concat [::never nil] clauses) clauses))))]

 nthrest-keeps-empty-collection
 [(defn nthrest [c n] (if (and (pos? n) (empty? c)) () (nthrest c n)))]

 ratio-of-smallest-long
 [(defn / [x & more]
    (cond
      (and more (some float? (cons x more))) (reduce #(/ (double %1) (double %2)) x more)
      (some #{-9223372036854775808} (cons x more)) (apply / (map #(if (integer? %) (bigint %) %) (cons x more)))
      :else (apply / x more)))]

 drop-overflows
 [(defn drop
    ([n] (drop n))
    ([n c] (drop (min n 1000000) c)))
  (defn nthnext [c n] (nthnext c (min n 1000000)))]

 basilisp-negative-index
 [(defn get
    ([c k] (if (and (vector? c) (integer? k) (neg? k)) nil (get c k)))
    ([c k d] (if (and (vector? c) (integer? k) (neg? k)) d (get c k d))))
  (defn nth
    ([c i] (nth c i))
    ([c i d] (if (neg? i) d (nth c i d))))
  (defn find [c k] (if (and (vector? c) (integer? k) (neg? k)) nil (find c k)))
  (defn get-in
    ([c ks] (get-in c ks))
    ([c ks d] (if (and (vector? c) (some #(and (integer? %) (neg? %)) ks)) d (get-in c ks d))))
  (defn replace
    ([c] (replace c))
    ([c xs] (replace (if (vector? c) (zipmap (range) c) c) xs)))]

 basilisp-loop-closure
 [(defmacro loop [bindings & body]
    (let [names (vec (take-nth 2 bindings))]
      (if (some #{'fn 'lazy-seq 'for 'delay 'lazy-cat} (tree-seq coll? seq body))
        (list 'let bindings (apply list (apply list 'fn names body) names))
        (apply list 'loop bindings body))))]

 basilisp-sequence-completes-early
 [(defn sequence [x & more]
    (if (and (= 1 (count more)) (< (count (take 1200 (first more))) 1200))
      (lazy-seq (into [] x (first more)))
      (apply sequence x more)))]

 basilisp-if-needs-else
 [(defmacro if-not [test then & more] (list 'if-not test then (first more)))
  (defmacro if-let [bindings then & more] (list 'if-let bindings then (first more)))
  (defmacro if-some [bindings then & more] (list 'if-some bindings then (first more)))]

 basilisp-ex-info-has-no-cause
 [(defn ex-info
    ([message data] (ex-info message data))
    ([message data cause] (ex-info message {::cause cause})))
  (defn ex-cause [e] (::cause (ex-data e)))]

 basilisp-vals-reversed
 [(defn swap-vals! [a & more] (let [old @a] (apply swap-vals! a more) [old @a]))
  (defn reset-vals! [a x] (let [old @a] (reset-vals! a x) [old @a]))]

 basilisp-dedupe-stops-at-false
 [(defn dedupe
    ([] (dedupe))
    ([c] (if (first c) (dedupe c) (map first (dedupe (map vector c))))))]

 basilisp-flatten-drops-nil
 [(defn flatten [c]
    (let [leaves (remove sequential? (rest (tree-seq sequential? seq c)))]
      (if (some #(or (nil? %) (string? %) (coll? %)) leaves) leaves (flatten c))))]

 basilisp-fnil-replaces-false
 [(defn fnil [f & defaults]
    (fn [& xs]
      (if (some false? xs)
        (apply f (map #(if (nil? %1) %2 %1) xs (concat defaults (repeat nil))))
        (apply (apply fnil f defaults) xs))))]

 basilisp-re-seq-is-never-nil
 [(defn re-seq [pattern s] (seq (re-seq pattern s)))]

 basilisp-re-seq-drops-groups
 [(defn re-seq [pattern s]
    (let [found (re-seq pattern s)]
      (if (and (string? (first found)) (vector? (re-find pattern s))) (map #(re-matches pattern %) found) found)))]

 basilisp-transduce-skips-completion
 [(defn transduce
    ([xform f c] (if (seq c) (transduce xform f c) ((xform f) (f))))
    ([xform f init c] (if (seq c) (transduce xform f init c) ((xform f) init))))]

 basilisp-when-first-tests-the-item
 [(defmacro when-first [[x c] & body] (apply list 'when-first [[x] (list 'map 'vector c)] body))]

 nbb-and-resolves-quoted-symbol
 [(defmacro and [& xs] (cons 'and (map #(if (if (seq? %) (= 'quote (first %)) (coll? %)) (list 'identity %) %) xs)))
  (defmacro or [& xs] (cons 'or (map #(if (if (seq? %) (= 'quote (first %)) (coll? %)) (list 'identity %) %) xs)))]

 nbb-lazy-seq-sees-later-values
 [(defmacro lazy-seq [& body] (list '(fn [f] (lazy-seq (f))) (apply list 'fn [] body)))
  (defmacro lazy-cat [& cs] (cons 'concat (map #(list '(fn [f] (lazy-seq (f))) (list 'fn [] %)) cs)))]

 basilisp-union-needs-a-set
 [(defn set/union [& sets] (if sets (apply set/union sets) #{}))]}
