;; Checks a file of test.check properties:  clojure -M check.clj prog.clj
;; The file's last request line gives the seed. Each result is a line of JSON on stdout, after a mark.
(ns smith.properties
  (:require [clojure.edn :as edn]
            [clojure.string :as str]
            [clojure.test :as test]
            [clojure.test.check :as tc]
            [clojure.test.check.generators :as gen]
            [clojure.test.check.properties :as prop]
            [clojure.test.check.random :as random]
            [clojure.test.check.rose-tree :as rose])
  (:import (clojure.lang LineNumberingPushbackReader)
           (java.io BufferedOutputStream FileDescriptor FileOutputStream PrintWriter StringReader StringWriter)))

(def request-mark "\n;; smith-request ")
(def result-mark "smith-result ")
(def quick-check tc/quick-check)
(def ^BufferedOutputStream stdout (BufferedOutputStream. (FileOutputStream. FileDescriptor/out) 65536))

;;; Nested properties
;; To test.check a property is a truthy value, so one that is nested in another passes without being run.

(def made "The properties made since the innermost body, or top-level form, began." (volatile! []))
(def probing "While true, no body runs." (volatile! false))
(def trial "The arguments of the body that began last." (volatile! nil))
(def ^:dynamic *captured* "While bound, quick-check only notes what it is asked to do." nil)
(def ^:dynamic *seed* nil)

(defn refuse [reason]
  (throw (ex-info "refused" {::refused reason})))

(defn holds-a-property? [value]
  (try (some gen/generator? (take 64 (tree-seq coll? seq value)))
       (catch Exception _ false)))

(defn vetted
  "What a body gave, unless that would pass with something left unchecked."
  [value inner]
  (cond (and (true? value) (zero? (count inner))) true
        (gen/generator? value) (if (next inner) (refuse "nested") value)
        (seq inner) (refuse "nested")
        (fn? value) (refuse "function")
        (not (coll? value)) value
        (and (map? value) (not (sorted? value)) (contains? value :num-tests)) (:pass? value value)
        (holds-a-property? value) (refuse "nested")
        :else value))

(defn watched [body]
  (fn [& arguments]
    (or @probing
        (let [outer @made]
          (vreset! made [])
          (vreset! trial arguments)
          (try (let [value (apply body arguments)]
                 (vetted value @made))
               (finally (vreset! made outer)))))))

(declare with-nested)

(defn run-inner
  "The tree of trials that stands in the place of one outer trial."
  [rng size {:keys [result function args] :as outer}]
  (if (gen/generator? result)
    (rose/fmap (fn [inner]
                 (if (and (map? inner) (contains? inner :result))
                   (assoc inner :args (into (vec args) (:args inner)))
                   (refuse "nested")))
               (gen/call-gen (with-nested result) (random/make-random (random/rand-long rng)) size))
    (rose/pure (assoc outer :args (with-meta (vec args) {:body function})))))

(defn with-nested
  "The property, running any that its body returns. Where none does, the trials and shrinks are test.check's own."
  [property]
  (gen/->Generator
   (fn [rng size]
     (let [trials (gen/call-gen property rng size)]
       ;; Nothing under a trial that passes is ever looked at.
       (if (true? (:result (rose/root trials)))
         trials
         (rose/bind trials #(run-inner rng size %)))))))

(alter-var-root #'prop/for-all*
                (fn [for-all*]
                  (fn [generators body]
                    (let [property (for-all* generators (watched body))]
                      (vswap! made conj property)
                      property))))

(alter-var-root #'tc/quick-check
                (constantly
                 (fn [tests property & {:keys [seed max-size] :or {max-size 200}}]
                   (vswap! made (partial filterv #(not (identical? (:gen %) (:gen property)))))
                   (if *captured*
                     (do (swap! *captured* conj {:property property, :tests tests, :max-size max-size
                                                 :in-test (seq test/*testing-vars*)})
                         {:result true, :pass? true, :num-tests 0})
                     (quick-check tests (with-nested property) :seed (or seed *seed*) :max-size max-size)))))

;;; Finding the properties in a file

(defn capture [f]
  (binding [*captured* (atom [])]
    [(f) @*captured*]))

(defn property?
  "Whether it is a generator of trials. One that gives nothing at all counts, so that its error is shown."
  [value]
  (when (gen/generator? value)
    (vreset! probing true)
    (let [before @made
          sample (some #(try [(gen/generate value % 0)] (catch Throwable _ nil)) [2 10 30])]
      (vreset! probing false)
      (vreset! made before)
      (or (nil? sample) (and (instance? clojure.lang.PersistentArrayMap (first sample))
                             (every? (set (keys (first sample))) [:result :function :args]))))))

(defn spec? [v]
  (:clojure.test.check.clojure-test/defspec (meta v)))

(defn found-in
  "What one top-level form gives to check. `:plan` gives the property with its settings."
  [form]
  (vreset! made [])
  (let [before (into {} (for [v (vals (ns-interns *ns*))] [v (var-get v)]))
        [value captured] (capture #(eval form))
        defined (sort-by str (remove #(identical? (before % ::none) (var-get %)) (vals (ns-interns *ns*))))
        found (concat
               (for [v defined :when (or (spec? v) (property? @v))]
                 {:name (name (:name (meta v)))
                  :plan (if (spec? v) #(first (second (capture v))) (constantly {:property @v}))})
               ;; A defspec that the file calls, or reaches through `run-tests`, has been found already.
               (for [plan captured :when (not (or (:in-test plan) (:name (meta (:property plan)))))]
                 {:plan (constantly plan)}))]
    (cond (seq found) (vec found)
          (property? value) [{:plan (constantly {:property value})}]
          (seq @made) (mapv (fn [property] {:plan (constantly {:property property})}) @made)
          (some (comp :test meta) defined) [{:unit-test true}])))

(defn load-properties [source]
  (let [reader (LineNumberingPushbackReader. (StringReader. source))
        lines (vec (.split ^String source "\r\n?|\n" -1))
        end (Object.)]
    (binding [*ns* (create-ns 'user), *file* "prog.clj", *source-path* "prog.clj"]
      (loop [found []]
        (let [form (read {:eof end, :read-cond :allow} reader)
              last-line (min (.getLineNumber reader) (count lines))
              line (min (:line (meta form) last-line) last-line)
              text (str/replace (str/trim (str/join " " (subvec lines (dec line) last-line))) #"\s+" " ")]
          (if (identical? form end)
            found
            (recur (into found (map #(assoc % :ns *ns* :line line :last-line last-line :text text))
                         (found-in form)))))))))

(defn named
  "Each with a name of its own. One that has none is called by its text."
  [properties]
  (let [seen (atom {})]
    (mapv (fn [{:keys [text] :as property}]
            (let [name (or (:name property) (if (> (count text) 72) (str (subs text 0 69) "...") text))
                  times ((swap! seen update name (fnil inc 0)) name)]
              (assoc property :name (if (= times 1) name (str name " #" times)))))
          properties)))

;;; Checking

(defn escaped [^String character]
  (let [code (.codePointAt character 0)]
    (cond (> code 0xffff) character
          (<= 0xd800 code 0xdfff) "?"
          :else (format "\\u%04x" code))))

(defn json [value]
  (cond (string? value) (str \" (str/replace value #"[^ !#-\[\]-~]" escaped) \")
        (map? value) (str \{ (str/join \, (for [[k v] value :when (some? v)] (str (json (name k)) \: (json v)))) \})
        (sequential? value) (str \[ (str/join \, (map json value)) \])
        :else (str value)))

(defn emit [result]
  (let [line (.getBytes (str result-mark (json result) "\n") "UTF-8")]
    (.write stdout line 0 (alength line))))

(defn shown
  "As it prints, within limits and without addresses, which differ from run to run."
  [value]
  (let [text (try (binding [*print-length* 1000, *print-level* 100] (pr-str value))
                  (catch Throwable error (str "#unprintable " (.getName (class error)))))]
    (-> (subs text 0 (min 20000 (count text)))
        (str/replace #"(#object\[\S+) 0x(\p{XDigit}+)(?: \"[^\"]*@\2\")?" "$1")
        (str/replace #"(#object\[\S*?)(?:\$eval\d+|__\d+)[^\s\]]*" "$1"))))

(defn thrown [^Throwable error]
  (let [trace (StringWriter.)
        ours #"(?m)^\tat (?:clojure\.test\.check|smith\.properties).*\R(?:\t.*\R)*+"]
    (.printStackTrace error (PrintWriter. trace))
    {:error (.getSimpleName (class error))
     :trace (let [text (str/replace (str trace) ours "")] (subs text 0 (min 8000 (count text))))}))

(defn fails-as-printed?
  "Whether the printed arguments, read back, fail too. Then a test can spell them out."
  [arguments]
  (when-let [body (:body (meta arguments))]
    (when-let [copies (try (binding [*read-eval* false] (mapv (comp read-string shown) arguments))
                           (catch Throwable _ nil))]
      (and (= (shown copies) (shown arguments))
           (= copies arguments)
           (try (not (apply body copies)) (catch Throwable _ true))))))

(defn failure [{:keys [num-tests failing-size fail shrunk]}]
  (let [error (:clojure.test.check.properties/error (:result-data shrunk))]
    (when (::refused (ex-data error))
      (throw error))
    (merge {:tests num-tests
            :failure {:size failing-size
                      :input (mapv shown fail)
                      :smallest (mapv shown (:smallest shrunk))
                      :literal (boolean (fails-as-printed? (:smallest shrunk)))
                      :nodes (:total-nodes-visited shrunk)
                      :depth (:depth shrunk)}}
           (some-> error thrown))))

(defn with-fixtures [namespace f]
  (let [{:clojure.test/keys [once-fixtures each-fixtures]} (meta namespace)
        result (volatile! {:refused "fixture"})]
    ((test/join-fixtures (concat once-fixtures each-fixtures)) #(vreset! result (f)))
    @result))

(defn check [{:keys [plan ns]} request]
  (try
    (binding [*ns* ns, *seed* (:seed request)]
      (with-fixtures ns
        (fn []
          (let [{:keys [property tests max-size]} (plan)
                result (quick-check (:tests request (or tests 100))
                                    (with-nested property)
                                    :seed (:seed request)
                                    :max-size (:max-size request (or max-size 200)))]
            (if (:pass? result)
              {:tests (:num-tests result)}
              (failure result))))))
    (catch Throwable error
      (if-let [reason (::refused (ex-data error))]
        {:refused reason}
        (thrown error)))))

(defn without-repeats
  "A property that is defined and then handed to quick-check or defspec is checked once, as it is there."
  [properties]
  (let [keyed (map #(assoc % :key (try (:gen (:property ((:plan %)))) (catch Throwable _ (Object.)))) properties)
        uses (group-by :key keyed)]
    (for [property keyed
          :let [same (uses (:key property))]
          :when (identical? (:plan property) (:plan (last same)))]
      (assoc property :name (some :name (reverse same))))))

(defn prepare [source]
  (try
    (let [{tests true, properties nil} (group-by :unit-test (load-properties source))]
      {:properties (named (without-repeats properties))
       :unchecked (mapv :line (filter #(re-find #"for-all|quick-check|\bchecking " (:text %)) tests))})
    (catch Throwable error
      {:unloadable (str/join "\n" (for [^Throwable cause (take 8 (iterate #(some-> ^Throwable % .getCause) error))
                                        :when cause]
                                    (or (.getMessage cause) (str cause))))})))

(defn take-apart
  "The source and the request of a program."
  [path]
  (let [text (String. (java.nio.file.Files/readAllBytes (.toPath (java.io.File. ^String path))) "UTF-8")
        at (.lastIndexOf text ^String request-mark)]
    (if (neg? at)
      [text {:seed 0}]
      [(subs text 0 at) (edn/read-string (subs text (+ at (count request-mark))))])))

(defn about [{:keys [name line last-line]} result]
  (merge {:type "Checked", :name name, :line line, :lastLine last-line} result))

(defn passing? [result]
  (and (:tests result) (= 1 (count result))))

(defn sweep
  "How many of the request's seeds pass before one fails. Only the results of that one are sent."
  [properties request]
  (reduce (fn [passed seed]
            (let [results (mapv #(check % (assoc request :seed seed)) properties)]
              (if (every? passing? results)
                (inc passed)
                (do (run! emit (map about properties results))
                    (reduced passed)))))
          0
          (:seeds request)))

(defn run [{:keys [properties unchecked unloadable]} request]
  (when (or unloadable (:describe request))
    (emit {:type "File"
           :version (str "Clojure " (clojure-version) ", Java " (System/getProperty "java.version"))
           :classPath (vec (.split (System/getProperty "java.class.path") java.io.File/pathSeparator))
           :names (mapv :name properties)
           :unchecked unchecked
           :unloadable unloadable}))
  (let [chosen (for [{:keys [name] :as property} properties
                     :when (and (not (:describe request))
                                (= name (:only request name))
                                (not-any? #{name} (:skip request)))]
                 property)
        passed (if (:seeds request)
                 (sweep chosen request)
                 (doseq [property chosen]
                   (vreset! trial nil)
                   (emit (about property {:type "Started"}))
                   (emit (about property (check property request)))))]
    (vreset! trial nil)
    (emit {:type "Finished", :passed (when-not unloadable passed)})
    (.flush stdout)))

;;; Ways in

(defn holds?
  "For a test: whether the property of that name passes on the program's seed."
  [path name]
  (let [[source request] (take-apart path)
        {:keys [properties unloadable]} (prepare source)
        property (or (first (filter #(= name (:name %)) properties))
                     (throw (ex-info (or unloadable (str "There is no property " name)) {})))
        result (check property request)]
    (or (passing? result)
        (do (prn result) false))))

(defn keep-watch
  "Results are buffered, and a run that hangs is killed without warning.
  So twice a second they are sent, with the input of a body that has not moved on since the last time."
  []
  (.addShutdownHook (Runtime/getRuntime) (Thread. #(.flush stdout)))
  (doto (Thread. #(loop [seen nil, told nil]
                    (Thread/sleep 500)
                    (.flush stdout)
                    (let [now @trial
                          stuck (and now (identical? now seen))]
                      (when (and stuck (not (identical? now told)))
                        (let [input (mapv shown now)]
                          (when (identical? now @trial)
                            (emit {:type "Stuck", :input input})
                            (.flush stdout))))
                      (recur now (if stuck now told)))))
    (.setDaemon true)
    (.start)))

(defn run-once [path]
  (let [[source request] (take-apart path)]
    (run (prepare source) request)
    (flush)
    (System/exit 0)))

(defn serve
  "The file is loaded once for all its seeds. An excerpt of it is loaded afresh; after any other file the host retires."
  []
  (let [loaded (atom nil)
        first-lines (atom nil)
        ready (atom false)]
    ((resolve 'smith.serve/serve)
     (fn [path]
       (when @ready
         (let [[source request] (take-apart path)]
           (when-not (= source (:source @loaded))
             (run! #(remove-ns (ns-name %)) (set (map :ns (:properties @loaded))))
             (binding [*ns* (create-ns 'user)] (refer-clojure))
             (compare-and-set! first-lines nil (set (str/split-lines source)))
             (reset! loaded (assoc (prepare source)
                                   :source source
                                   :foreign (not-every? @first-lines (str/split-lines source)))))
           (run @loaded request)))
       (reset! ready true)
       (if (:foreign @loaded) "0 retire" 0)))))

;; What the properties print goes to stderr. Loaded by a test, with no argument of its own, this file only defines.
(when-let [target (first *command-line-args*)]
  (System/setOut System/err)
  (keep-watch)
  (binding [*out* *err*, test/*test-out* *err*]
    (if (= target "--serve") (serve) (run-once target))))
