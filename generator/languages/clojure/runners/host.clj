;; Serves programs on one JVM.
;; Each program meets the world as the first one did: what can be put back is put back,
;; and a host in which anything else has changed retires.
(ns smith.host
  (:import (clojure.lang Agent DynamicClassLoader IRef MultiFn Namespace RT Var)
           (java.io File OutputStreamWriter StringReader)
           (java.util Map)
           (java.util.concurrent.atomic AtomicReference)))

(load-file (str (File. (.getParent (File. ^String *file*)) "serve.clj")))

(defn field [^Class class name object]
  (.get (doto (.getDeclaredField class name) (.setAccessible true)) object))

(def ^Map namespaces (field Namespace "namespaces" nil))
(def ^Map classes (field DynamicClassLoader "classCache" nil))
(def loaded-libs-ref @#'clojure.core/*loaded-libs*)

;; A compiled library cannot be loaded twice. These hold no state, so they are shelved between
;; programs, and one that uses them without `require` fails here as it would cold.
(def stateless '{"/clojure/set" clojure.set, "/clojure/math" clojure.math, "/clojure/zip" clojure.zip})
(def ^Map shelf (java.util.HashMap.))
(def loaded-other (atom false))

(alter-var-root
 #'load
 (fn [load]
   (fn [& paths]
     (doseq [path paths
             :let [lib (stateless path)]]
       (if-let [shelved (.get shelf lib)]
         (.put namespaces lib shelved)
         (do (when-not lib (reset! loaded-other true))
             (load path)
             (when lib (.put shelf lib (find-ns lib)))))))))

(defn state-of
  "An object that is replaced whenever `x` changes."
  [x]
  (cond (instance? Var x) (.getRawRoot ^Var x)
        (instance? MultiFn x) (.getMethodTable ^MultiFn x)
        :else (deref x)))

(defn snapshot []
  (let [hierarchy #'clojure.core/global-hierarchy
        vars (remove #{hierarchy} (mapcat (comp vals ns-interns) (all-ns)))
        mutable (filter #(or (instance? MultiFn %) (instance? IRef %)) (map state-of vars))
        watched (object-array (concat vars (remove #{loaded-libs-ref} mutable)))]
    {:watched watched
     :states (object-array (map state-of watched))
     :tables (vec (for [n (all-ns)
                        table ["mappings" "aliases"]
                        :let [^AtomicReference reference (field Namespace table n)]]
                    [reference (.get reference)]))
     :namespaces (java.util.HashMap. namespaces)
     :classes (java.util.HashMap. classes)
     :libs @loaded-libs-ref
     :hierarchy @hierarchy
     :properties (.clone (System/getProperties))
     :threads (Thread/activeCount)}))

(defn restore [world]
  (doseq [[^AtomicReference reference table] (:tables world)]
    (.set reference table))
  (doseq [[^Map now ^Map then] [[namespaces (:namespaces world)] [classes (:classes world)]]]
    (.retainAll (.keySet now) (.keySet then))
    (.putAll now then))
  (when-not (identical? @loaded-libs-ref (:libs world))
    (dosync (ref-set loaded-libs-ref (:libs world))))
  (.bindRoot #'clojure.core/global-hierarchy (:hierarchy world)))

(defn unchanged? [world]
  (let [^objects watched (:watched world)
        ^objects states (:states world)]
    (and (not @loaded-other)
         (loop [i (dec (alength watched))]
           (or (neg? i)
               (and (identical? (state-of (aget watched i)) (aget states i))
                    (recur (dec i)))))
         (.equals ^Object (:properties world) (System/getProperties))
         (== (:threads world) (Thread/activeCount))
         (not (.isShutdown Agent/soloExecutor)))))

(defn load-text [^String path text]
  (with-bindings (assoc (get-thread-bindings)
                        #'*ns* (the-ns 'user)
                        #'*out* (OutputStreamWriter. System/out)
                        #'*in* (clojure.lang.LineNumberingPushbackReader. (StringReader. "")))
    (Compiler/load (StringReader. text) (.getAbsolutePath (File. path)) (.getName (File. path)))
    ;; As in clojure.main, a throw loses what was not flushed.
    (flush)))

;; Programs open with a `require` and with our own helpers, which are a quarter of the compiler's work. The world that
;; such an opening leaves is kept, and a later program with the very same opening goes on from there.
(def helper #"\n{0,2}\((?:require '\[clojure\.|defn smith-)[^\n]*\n(?: [^\n]*\n){0,40}")
(def ^Map openings (java.util.HashMap.))
(def max-openings 128)

(defn one-form? [text]
  (let [reader (java.io.PushbackReader. (StringReader. text))]
    (binding [*read-eval* false]
      (read reader)
      (= ::end (read reader false ::end)))))

(defn learn
  "The world after one more helper, or nil. Its `:lines` stand in for the opening, so that line numbers stay."
  [world path helper]
  (try
    (when (and (< (.size openings) max-openings) (one-form? helper))
      (restore world)
      (load-text path (str (:lines world) helper))
      (when (unchanged? world)
        (assoc (snapshot) :lines (str (:lines world) (.replaceAll ^String helper "[^\n]" "")))))
    (catch Throwable _ nil)))

(defn opened
  "The world after the program's opening, and the text that is still to be loaded."
  [world path]
  (let [text (.replaceFirst (slurp path :encoding "UTF-8") "\\A;[^\r\n]*" "")
        matcher (re-matcher helper text)]
    (loop [world world, at 0]
      (let [opening (when (.lookingAt (.region matcher at (count text))) (subs text 0 (.end matcher)))]
        (if-let [after (and opening (or (.get openings opening) (learn world path (.group matcher))))]
          (do (.put openings opening after)
              (recur after (count opening)))
          [world (str (:lines world) (subs text at))])))))

(defn report [^Throwable error]
  (if-let [message (resolve 'clojure.main/err->msg)]
    (.println System/err (message error))
    (.printStackTrace error)))

(defn run
  "The exit status that a cold run of the file would have."
  [path text]
  (try
    (load-text path text)
    0
    (catch Throwable error
      (report error)
      1)))

(let [first-world (delay (snapshot))]
  (smith.serve/serve
   (fn [path]
     (let [[world text] (opened @first-world path)
           _ (restore world)
           status (run path text)]
       (if (unchanged? world) status (str status " retire"))))))
